#pragma once

#include <vector>

#include "prepare/cliffs.hpp"
#include "prepare/flood.hpp"
#include "prepare/sheet.hpp"

namespace oriel {

/// Continues the far surface of each cliff, slope included, under the near one for as far as a ray can reach.
/// Writes it to `hidden`, which starts as a copy of `disparity`, and returns the band with seeds from
/// `cliffs`.
Flood continue_far_surfaces(const Image<float>& disparity, const std::vector<Cliff>& cliffs, int pad_px,
                            Image<float>& hidden);

}  // namespace oriel
