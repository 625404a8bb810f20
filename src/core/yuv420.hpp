#pragma once

#include <algorithm>
#include <cstdint>

#include "oriel/image.hpp"

// What the CPU's and the GPU's conversions to video share, so that they give the same bytes.

namespace oriel {

/// Requires equal sizes.
void copy_planes(const Yuv420Frame& from, const Yuv420View& to);

namespace bt709 {

/// One row of the colour matrix in fixed point, applied to sums of 8-bit values.
struct Weights {
  int r, g, b;
  int black;  ///< The level that black maps to.
  int shift;

  [[nodiscard]] constexpr int bias() const { return (black << shift) + (1 << (shift - 1)); }
  [[nodiscard]] constexpr std::uint8_t apply(int red, int green, int blue) const {
    return static_cast<std::uint8_t>((r * red + g * green + b * blue + bias()) >> shift);
  }
};

// ITU-R BT.709 times 2^15 * 219 / 255 for luma and 2^15 * 224 / 255 for chroma. Each chroma row sums to
// zero, so that grey stays grey, and shifts three more bits for the weights of its filter.
inline constexpr Weights luma{.r = 5983, .g = 20127, .b = 2032, .black = 16, .shift = 15};
inline constexpr Weights blue_difference{.r = -3298, .g = -11094, .b = 14392, .black = 128, .shift = 18};
inline constexpr Weights red_difference{.r = 14392, .g = -13072, .b = -1320, .black = 128, .shift = 18};

/// Converts the 2x2 block whose top left is (x, y). Chroma is filtered by 1 2 1 across and 1 1 down.
inline void convert_block(ImageView<const Rgba8> rgb, const Yuv420View& yuv, int x, int y) {
  int r = 0;
  int g = 0;
  int b = 0;
  for (const int row : {y, y + 1}) {
    const Rgba8 left = rgb(std::max(x - 1, 0), row);
    const Rgba8 centre = rgb(x, row);
    const Rgba8 right = rgb(x + 1, row);
    yuv.y(x, row) = luma.apply(centre.r, centre.g, centre.b);
    yuv.y(x + 1, row) = luma.apply(right.r, right.g, right.b);
    r += left.r + 2 * centre.r + right.r;
    g += left.g + 2 * centre.g + right.g;
    b += left.b + 2 * centre.b + right.b;
  }
  yuv.cb(x / 2, y / 2) = blue_difference.apply(r, g, b);
  yuv.cr(x / 2, y / 2) = red_difference.apply(r, g, b);
}

}  // namespace bt709
}  // namespace oriel
