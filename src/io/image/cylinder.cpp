#include "io/image/cylinder.hpp"

#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/trigonometric.hpp>

#include "core/parallel.hpp"
#include "scene/pixels.hpp"

namespace oriel {
namespace {

/// Turns a share of the way down one kind of picture into that of the other.
struct CylinderRows {
  explicit CylinderRows(const SpherePart& part)
      : north(glm::radians(part.north_deg)), south(glm::radians(part.north_deg - part.height_deg)) {}

  [[nodiscard]] float on_cylinder(float share) const {
    return (std::tan(std::lerp(north, south, share)) - std::tan(north)) / (std::tan(south) - std::tan(north));
  }
  [[nodiscard]] float on_equirect(float share) const {
    return (std::atan(std::lerp(std::tan(north), std::tan(south), share)) - north) / (south - north);
  }

  float north;
  float south;
};

float share_of_row(int y, int height) { return (static_cast<float>(y) + 0.5f) / static_cast<float>(height); }

template <class Share>
Image<float> picked_rows(ImageView<const float> from, const Share& share_in_source) {
  Image<float> to(from.size());
  for (int y = 0; y < to.height(); ++y) {
    const auto row =
        static_cast<int>(share_in_source(share_of_row(y, to.height())) * static_cast<float>(from.height()));
    std::copy_n(from.row(std::clamp(row, 0, from.height() - 1)), from.width(), to.row(y));
  }
  return to;
}

template <class Pixel>
Image<Pixel> cubic_rows(ImageView<const Pixel> colour, const SpherePart& part) {
  const CylinderRows rows(part);
  const int height = colour.height();
  Image<Pixel> result(colour.size());
  parallel_for(height, [&](int y) {
    const float place = rows.on_cylinder(share_of_row(y, height)) * static_cast<float>(height) - 0.5f;
    const int above = static_cast<int>(std::floor(place));
    const float t = place - static_cast<float>(above);
    // Catmull and Rom's.
    const std::array weights{-t * (1 - t) * (1 - t) / 2, 1 + t * t * (1.5f * t - 2.5f),
                             t * (0.5f + t * (2 - 1.5f * t)), -t * t * (1 - t) / 2};
    for (int x = 0; x < colour.width(); ++x) {
      vec3 sum(0);
      for (int tap = 0; tap < 4; ++tap)
        sum += weights.at(tap) * vec3(levels_of(colour(x, std::clamp(above + tap - 1, 0, height - 1))));
      result(x, y) = pixel_of<Pixel>({sum, 1});
    }
  });
  return result;
}

}  // namespace

Image<Rgba8> equirect_from_cylinder(ImageView<const Rgba8> colour, const SpherePart& part) {
  return cubic_rows(colour, part);
}

Image<Rgba16> equirect_from_cylinder(ImageView<const Rgba16> colour, const SpherePart& part) {
  return cubic_rows(colour, part);
}

Image<float> equirect_from_cylinder(ImageView<const float> depth, const SpherePart& part) {
  return picked_rows(depth, [rows = CylinderRows(part)](float share) { return rows.on_cylinder(share); });
}

Image<float> cylinder_from_equirect(ImageView<const float> depth, const SpherePart& part) {
  return picked_rows(depth, [rows = CylinderRows(part)](float share) { return rows.on_equirect(share); });
}

}  // namespace oriel
