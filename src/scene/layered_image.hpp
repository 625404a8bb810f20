#pragma once

#include <array>
#include <cstdint>

#include "oriel/image.hpp"
#include "scene/pixels.hpp"
#include "view/camera.hpp"

namespace oriel {

inline constexpr int max_layers = 4;
/// These keep the kernels' byte offsets, and squared distances between texels, within 32 bits.
inline constexpr std::ptrdiff_t max_layer_texels = 260'000'000;
inline constexpr int max_layer_side_px = 32'700;
inline constexpr int tile_px = 16;

/// Depth in a scene: linear in inverse depth, 0 at the farthest point and 65535 at the nearest.
using Nearness = std::uint16_t;
inline constexpr float max_nearness = 65535;

/// Nearness is cut into 32 slices, so that the slices that hold a surface fit in one word.
inline constexpr int slice_count = 32;
inline constexpr int slice_nearness = 65536 / slice_count;

/// No ray is sampled nearer than this to the layers' border, so that no tap needs a bounds check.
inline constexpr int guard_px = 2;

/// The colour that `--show-holes` gives to what the photo never saw.
inline constexpr Rgba8 hole_colour{.r = 255, .g = 0, .b = 255, .a = 255};

/// What a tile of texels holds, so that a march visits only the depths where it can hit something.
/// The GPU reads it as it is.
struct alignas(16) TileBounds {
  /// For each layer, bit i is set if a surface that is not transparent passes through slice i.
  std::array<std::uint32_t, max_layers> slices{};
  /// The greatest change of nearness between neighbouring texels of the first layer.
  std::uint32_t steepness = 0;
  /// Whether the first layer has no transparency here: 1 or 0.
  std::uint32_t opaque = 0;
};

/// A photo prepared for new viewpoints: a few sheets of colour and depth, each behind the one before.
///
/// Every sheet is continuous, and transparent for two texels on both sides of each depth cliff. So a ray
/// passes through cliffs with no test for them, depth is never filtered across an edge where it shows, and
/// an outline is drawn by alpha alone, to a fraction of a pixel. Where a sheet has nothing new it repeats
/// the one above with no alpha; the last is thus a whole picture of the deepest surfaces.
struct LayeredImage {
  Size size;                 ///< Of one layer.
  Image<Rgba8> colour;       ///< The layers one below another, so that one index reaches any of them.
  Image<Nearness> nearness;  ///< Laid out like `colour`.
  Image<TileBounds> tiles;
  Lens lens;
  InverseDepthRange depth;  ///< What nearness spans.

  /// If it is not empty, this is drawn in place of `colour`, which is its top eight bits.
  Image<Rgba16> deep;
  ColourSpace space = ColourSpace::srgb;
  /// For a deep scene: what no layer covers stays transparent, and a single layer's alpha counts.
  bool see_through = false;

  [[nodiscard]] int layer_count() const { return colour.height() / size.height; }
  [[nodiscard]] Rect layer_area(int layer) const {
    return {.x = 0, .y = layer * size.height, .width = size.width, .height = size.height};
  }
  [[nodiscard]] ImageView<const Rgba8> colour_of(int layer) const {
    return colour.view().crop(layer_area(layer));
  }
  [[nodiscard]] ImageView<const Nearness> nearness_of(int layer) const {
    return nearness.view().crop(layer_area(layer));
  }
};

/// The tiles that cover `size`.
[[nodiscard]] constexpr Size tile_grid(Size size) {
  return {.width = (size.width + tile_px - 1) / tile_px, .height = (size.height + tile_px - 1) / tile_px};
}

/// Bits `first` to `last`, both included.
[[nodiscard]] constexpr std::uint32_t slice_bits(int first, int last) {
  return (~0U << first) & (~0U >> (slice_count - 1 - last));
}

/// The bounds of a scene whose other fields are set. Each tile shares a texel with its neighbours.
[[nodiscard]] Image<TileBounds> bound_tiles(const LayeredImage& scene);

}  // namespace oriel
