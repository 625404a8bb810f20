#include "render/effects/tiles.hpp"

#include <algorithm>

#include "core/cores.hpp"
#include "render/sample/sample.hpp"

namespace oriel {
namespace {

constexpr Size least_blurred_tile{.width = 800, .height = 48};
// Tiles differ in cost, so each core comes back for more, as often as the overlaps allow.
constexpr int fewest_tiles_a_core = 2;
constexpr int most_tiles_a_core = 6;
constexpr int unblurred_rows = 16;
/// A tile is at least this many times as wide as its overlap to each side.
constexpr int overlaps_a_tile = 8;

int divided_up(int count, int by) { return (count + by - 1) / by; }
int in_whole_vectors(int px) { return divided_up(px, tile_px) * tile_px; }

/// The height may depend on the machine, since it changes no pixel.
Size tile_size(Size frame, std::span<const BlurPass> blurs, bool whole_rows) {
  if (blurs.empty()) return {.width = frame.width, .height = unblurred_rows};
  const int least_width = std::max(least_blurred_tile.width, overlaps_a_tile * reach_px(blurs));
  const int columns = whole_rows ? 1 : std::max(1, frame.width / least_width);
  // Above and below, the first pass's own reach costs only the accumulating of those rows.
  const int thrifty = frame.height / (2 * overlaps_a_tile * std::max(1, reach_px(blurs.subspan(1))));
  const auto rows_for = [&](int tiles_a_core) { return divided_up(tiles_a_core * core_count(), columns); };
  const int rows = std::min(std::clamp(thrifty, rows_for(fewest_tiles_a_core), rows_for(most_tiles_a_core)),
                            divided_up(frame.height, least_blurred_tile.height));
  return {.width = in_whole_vectors(divided_up(frame.width, columns)),
          .height = divided_up(frame.height, rows)};
}

}  // namespace

int reach_px(std::span<const BlurPass> blurs) {
  int reach = 0;
  for (const BlurPass& blur : blurs) reach += blur_reach * blur.spacing_px;
  return reach;
}

int overlap_px(std::span<const BlurPass> blurs) {
  // A pixel's blur is measured from its neighbours' depth too.
  return blurs.empty() ? 0 : in_whole_vectors(reach_px(blurs) + 1);
}

std::vector<EffectTile> effect_tiles(Size frame, std::span<const BlurPass> blurs, bool whole_rows) {
  const Size size = tile_size(frame, blurs, whole_rows);
  const int overlap = overlap_px(blurs);
  std::vector<EffectTile> tiles;
  for (int y = 0; y < frame.height; y += size.height) {
    for (int x = 0; x < frame.width; x += size.width) {
      const int left = std::max(0, x - overlap);
      tiles.push_back(
          {.area = {x, y, std::min(size.width, frame.width - x), std::min(size.height, frame.height - y)},
           .left = left,
           .width = std::min(x + size.width + overlap, frame.width) - left});
    }
  }
  return tiles;
}

}  // namespace oriel
