#include "prepare/disparity.hpp"

#include <glm/common.hpp>

#include "prepare/sheet.hpp"

namespace oriel {
namespace {

/// Four neighbouring texels along one axis, and their weights.
struct Taps {
  std::array<int, 4> index;
  glm::vec4 weight;

  /// Catmull-Rom, kept between the two middle values so that an edge gains no lip.
  template <class Read>
  [[nodiscard]] float of(const Read& read) const {
    const glm::vec4 values(read(index[0]), read(index[1]), read(index[2]), read(index[3]));
    return std::clamp(glm::dot(values, weight), std::min(values[1], values[2]),
                      std::max(values[1], values[2]));
  }
};

/// For each of `count` pixels from `first`, on an axis where `texels` of depth are stretched over `extent`.
std::vector<Taps> taps_along(int first, int count, int texels, int extent) {
  std::vector<Taps> taps(count);
  for (int i = 0; i < count; ++i) {
    const double position = (first + i + 0.5) * texels / extent - 0.5;
    const double before = std::floor(texels >= extent ? position + 0.5 : position);
    const float f = texels >= extent ? 0 : static_cast<float>(position - before);
    const float w0 = -0.5f * f * (1 - f) * (1 - f);
    const float w3 = -0.5f * f * f * (1 - f);
    const float w2 = f + w0 - 2 * w3;
    taps[i].weight = {w0, 1 - w0 - w2 - w3, w2, w3};
    for (int k = 0; k < 4; ++k)
      taps[i].index[k] = std::clamp(static_cast<int>(before) - 1 + k, 0, texels - 1);
  }
  return taps;
}

}  // namespace

Image<float> resampled_depth(const PhotoPart& photo) {
  const ImageView<const float> given = photo.inverse_depth;
  const Rect area = photo.depth_area;
  Image<float> depth(photo.colour.size());
  const std::vector<Taps> across = taps_along(-area.x, depth.width(), given.width(), area.width);
  const std::vector<Taps> down = taps_along(-area.y, depth.height(), given.height(), area.height);
  parallel_ranges(depth.height(), 16, [&](std::ptrdiff_t begin, std::ptrdiff_t end) {
    std::vector<float> row(given.width());
    for (auto y = static_cast<int>(begin); y < end; ++y) {
      for (int x = across.front().index[0]; x <= across.back().index[3]; ++x)
        row[x] = down[y].of([&](int j) { return given(x, j); });
      for (int x = 0; x < depth.width(); ++x) depth(x, y) = across[x].of([&](int i) { return row[i]; });
    }
  });
  return depth;
}

}  // namespace oriel
