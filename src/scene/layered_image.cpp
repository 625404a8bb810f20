#include "scene/layered_image.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <glm/common.hpp>

#include "core/parallel.hpp"

namespace oriel {
namespace {

struct Cover {
  bool any;
  bool whole;
};

Cover cover_of(ImageView<const Rgba8> colour) {
  // Whole texels at once, which runs in vectors.
  std::uint32_t some = 0;
  std::uint32_t every = ~0U;
  for (int y = 0; y < colour.height(); ++y) {
    for (int x = 0; x < colour.width(); ++x) {
      std::uint32_t bits = 0;
      std::memcpy(&bits, colour.row(y) + x, sizeof bits);
      some |= bits;
      every &= bits;
    }
  }
  return {.any = std::bit_cast<Rgba8>(some).a != 0, .whole = std::bit_cast<Rgba8>(every).a == 255};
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

/// The same for a whole tile with no transparency. Its cells are all joined, so they leave out no slice
/// between their ends.
Surface solid_surface_of(ImageView<const Nearness> nearness) {
  // Signed, since every processor has vectors for the least and the most of those.
  using Row = std::array<std::int16_t, tile_px>;
  constexpr int middle = 1 << 15;
  const auto centred = [](Nearness value) { return static_cast<std::int16_t>(value - middle); };
  Row lowest;
  Row highest;
  Row steepest;
  lowest.fill(middle - 1);
  highest.fill(-middle);
  steepest.fill(-middle);
  for (int y = 0; y < tile_px; ++y) {
    const Nearness* const upper = nearness.row(y);
    const Nearness* const lower = nearness.row(y + 1);
    for (int x = 0; x < tile_px; ++x) {
      const std::array four{centred(upper[x]), centred(upper[x + 1]), centred(lower[x]),
                            centred(lower[x + 1])};
      const std::int16_t least = glm::min(glm::min(four[0], four[1]), glm::min(four[2], four[3]));
      const std::int16_t most = glm::max(glm::max(four[0], four[1]), glm::max(four[2], four[3]));
      lowest[x] = std::min(lowest[x], least);
      highest[x] = std::max(highest[x], most);
      steepest[x] = std::max(steepest[x], centred(static_cast<Nearness>(most - least)));
    }
  }
  return {.slices = slice_bits((std::ranges::min(lowest) + middle) / slice_nearness,
                               (std::ranges::max(highest) + middle) / slice_nearness),
          .steepness = static_cast<std::uint32_t>(std::ranges::max(steepest) + middle)};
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
        const Cover cover = cover_of(colour);
        if (!cover.any) continue;
        const ImageView<const Nearness> nearness = scene.nearness_of(layer).crop(area);
        const bool is_solid = cover.whole && area.size() == Size{tile_px + 1, tile_px + 1};
        const Surface surface = is_solid ? solid_surface_of(nearness) : surface_of(colour, nearness);
        tile.slices[layer] = surface.slices;
        if (layer > 0) continue;
        tile.steepness = surface.steepness;
        tile.opaque = cover.whole ? 1 : 0;
      }
    }
  });
  return tiles;
}

}  // namespace oriel
