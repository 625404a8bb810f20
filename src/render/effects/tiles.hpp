#pragma once

#include <span>
#include <vector>

#include "render/effects/effects.hpp"

namespace oriel {

/// A part of a frame that one core takes through all the effects.
struct EffectTile {
  Rect area;
  // The columns that it reads. These and the area start on whole vectors.
  int left;
  int width;
};

/// How far from a pixel these passes read between them.
[[nodiscard]] int reach_px(std::span<const BlurPass> blurs);

/// The columns to each side of a tile that these passes need, in whole vectors.
[[nodiscard]] int overlap_px(std::span<const BlurPass> blurs);

/// Narrow enough for the blur's rows to stay in a core's own cache, and large enough for their overlaps to
/// cost little.
[[nodiscard]] std::vector<EffectTile> effect_tiles(Size frame, std::span<const BlurPass> blurs,
                                                   bool whole_rows);

}  // namespace oriel
