#include "scene/layered_image.hpp"

#include <algorithm>

#include "core/parallel.hpp"

namespace oriel {
namespace {

struct AlphaRange {
  std::uint8_t least = 255;
  std::uint8_t most = 0;
};

AlphaRange alpha_range(ImageView<const Rgba8> colour) {
  AlphaRange range;
  for (int y = 0; y < colour.height(); ++y) {
    for (const Rgba8& texel : std::span(colour.row(y), colour.width())) {
      range.least = std::min(range.least, texel.a);
      range.most = std::max(range.most, texel.a);
    }
  }
  return range;
}

struct Surface {
  std::uint32_t slices = 0;
  std::uint32_t steepness = 0;
};

/// Looks at each cell between four texels, since that is what a ray hits.
Surface surface_of(ImageView<const Rgba8> colour, ImageView<const Nearness> nearness) {
  Surface surface;
  for (int y = 0; y + 1 < colour.height(); ++y) {
    for (int x = 0; x + 1 < colour.width(); ++x) {
      if ((colour(x, y).a | colour(x + 1, y).a | colour(x, y + 1).a | colour(x + 1, y + 1).a) == 0) continue;
      const int a = nearness(x, y);
      const int b = nearness(x + 1, y);
      const int c = nearness(x, y + 1);
      const int d = nearness(x + 1, y + 1);
      const int least = std::min({a, b, c, d});
      const int most = std::max({a, b, c, d});
      surface.slices |= slice_bits(least / slice_nearness, most / slice_nearness);
      surface.steepness = std::max<std::uint32_t>(surface.steepness, most - least);
    }
  }
  return surface;
}

}  // namespace

Image<TileBounds> bound_tiles(const LayeredImage& scene) {
  Image<TileBounds> tiles(tile_grid(scene.size), {});
  parallel_for(tiles.height(), [&](int row) {
    for (int column = 0; column < tiles.width(); ++column) {
      const int x = column * tile_px;
      const int y = row * tile_px;
      const Rect area{.x = x,
                      .y = y,
                      .width = std::min(tile_px + 1, scene.size.width - x),
                      .height = std::min(tile_px + 1, scene.size.height - y)};
      TileBounds& tile = tiles(column, row);
      for (int layer = 0; layer < scene.layer_count(); ++layer) {
        const ImageView<const Rgba8> colour = scene.colour_of(layer).crop(area);
        const AlphaRange alpha = alpha_range(colour);
        if (alpha.most == 0) continue;
        const Surface surface = surface_of(colour, scene.nearness_of(layer).crop(area));
        tile.slices[layer] = surface.slices;
        if (layer > 0) continue;
        tile.steepness = surface.steepness;
        tile.opaque = alpha.least == 255 ? 1 : 0;
      }
    }
  });
  return tiles;
}

}  // namespace oriel
