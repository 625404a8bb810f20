#include "logic/stereo.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"

namespace oriel::viewer {

void merge_anaglyph(ImageView<Rgba8> left, ImageView<const Rgba8> right) {
  parallel_for(left.height(), [&](int y) {
    std::transform(left.row(y), left.row(y) + left.width(), right.row(y), left.row(y), [](Rgba8 l, Rgba8 r) {
      const auto luma = static_cast<std::uint8_t>((77 * l.r + 150 * l.g + 29 * l.b + 128) >> 8);
      return Rgba8{.r = luma, .g = r.g, .b = r.b, .a = 255};
    });
  });
}

bool eye_changes(double elapsed_s, double refresh_s) {
  return std::max(1L, std::lround(elapsed_s / refresh_s)) % 2 == 1;
}

}  // namespace oriel::viewer
