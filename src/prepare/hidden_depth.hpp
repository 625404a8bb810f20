#pragma once

#include <vector>

#include "prepare/flood.hpp"
#include "prepare/sheet.hpp"

namespace oriel {

/// One side of a tear in a sheet.
struct Cliff {
  Point at;
  Point across;  ///< The neighbour on the other side.
};

/// The near side of each cliff between two texels that the sheet holds.
[[nodiscard]] std::vector<Cliff> find_cliffs(const Sheet& sheet, float least_jump_px);

/// Continues the far surface of each cliff, slope included, under the near one for as far as a ray can reach.
/// Writes it to `hidden`, which starts as a copy of `disparity`, and returns the band with seeds from `cliffs`.
Flood continue_far_surfaces(const Image<float>& disparity, const std::vector<Cliff>& cliffs, int pad_px,
                            Image<float>& hidden);

}  // namespace oriel
