#include "scene/sphere_sampling.hpp"

#include <algorithm>
#include <array>
#include <glm/common.hpp>

#include "core/parallel.hpp"
#include "scene/pixels.hpp"

namespace oriel {
namespace {

/// `filter(read, fraction)` makes a texel, where `read(i, j)` is the source at offsets from -1 to 2.
template <class T, class Filter>
Image<T> filtered_sphere(ImageView<const T> source, const SpherePart& part, Size size,
                         const TexelDirection& direction, const Filter& filter) {
  const SphereGrid grid = grid_of(source.size(), part);
  const int width = source.width();
  Image<T> result(size);
  parallel_for(size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) {
      const vec2 place = grid.pixel_at(angles_of(direction({x, y})));
      const vec2 corner = glm::floor(place);
      std::array<int, 4> columns{};
      std::array<const T*, 4> rows{};
      for (int i = 0; i < 4; ++i) {
        const int column = static_cast<int>(corner.x) + i - 1;
        const int within = std::clamp(column, 0, width - 1);
        columns[i] = within != column && part.wraps() ? (column + 2 * width) % width : within;
        rows[i] = source.row(std::clamp(static_cast<int>(corner.y) + i - 1, 0, source.height() - 1));
      }
      result(x, y) = filter([&](int i, int j) { return rows[j + 1][columns[i + 1]]; }, place - corner);
    }
  });
  return result;
}

template <class Pixel>
Image<Pixel> cubic_sphere(ImageView<const Pixel> source, const SpherePart& part, Size size,
                          const TexelDirection& direction) {
  return filtered_sphere(source, part, size, direction, [](const auto& read, vec2 f) {
    // Catmull-Rom.
    const vec2 first = -0.5f * f * (1.0f - f) * (1.0f - f);
    const vec2 last = -0.5f * f * f * (1.0f - f);
    const vec2 third = f + first - 2.0f * last;
    const std::array weights{first, 1.0f - first - third - last, third, last};
    vec3 sum(0.5f);
    for (int j = 0; j < 4; ++j) {
      for (int i = 0; i < 4; ++i) {
        const Pixel texel = read(i - 1, j - 1);
        sum += vec3(texel.r, texel.g, texel.b) * (weights[i].x * weights[j].y);
      }
    }
    using Level = decltype(Pixel::r);
    const glm::vec<3, Level> levels(glm::clamp(sum, 0.0f, top_level<Pixel>));
    return Pixel{.r = levels.r, .g = levels.g, .b = levels.b, .a = std::numeric_limits<Level>::max()};
  });
}

}  // namespace

Image<Rgba8> resample_sphere(ImageView<const Rgba8> source, const SpherePart& part, Size size,
                             const TexelDirection& direction) {
  return cubic_sphere(source, part, size, direction);
}

Image<Rgba16> resample_sphere(ImageView<const Rgba16> source, const SpherePart& part, Size size,
                              const TexelDirection& direction) {
  return cubic_sphere(source, part, size, direction);
}

Image<float> resample_sphere(ImageView<const float> source, const SpherePart& part, Size size,
                             const TexelDirection& direction) {
  return filtered_sphere(source, part, size, direction, [](const auto& read, vec2 f) {
    return glm::mix(glm::mix(read(0, 0), read(1, 0), f.x), glm::mix(read(0, 1), read(1, 1), f.x), f.y);
  });
}

InverseDepthRange depth_range_of(ImageView<const float> inverse_depth) {
  InverseDepthRange range{.farthest = inverse_depth(0, 0), .nearest = inverse_depth(0, 0)};
  for (int y = 0; y < inverse_depth.height(); ++y) {
    for (const float value : std::span(inverse_depth.row(y), inverse_depth.width())) {
      range.farthest = std::min(range.farthest, value);
      range.nearest = std::max(range.nearest, value);
    }
  }
  return range;
}

}  // namespace oriel
