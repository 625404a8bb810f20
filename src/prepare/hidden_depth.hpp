#pragma once

#include <vector>

#include "prepare/cliffs.hpp"
#include "prepare/sheet.hpp"

namespace oriel {

/// How far a ray can get under a near surface.
struct Reach {
  float px_per_disparity;  ///< For each unit that the surface behind is farther.
  float pad_px;            ///< And this much more.
};

/// Continues the far surface of each cliff, slope included, under the near one for as far as a ray can reach.
/// Writes it to `hidden`, which starts as a copy of `disparity`, and returns the texels of that band.
std::vector<Point> continue_far_surfaces(const Image<float>& disparity, const std::vector<Cliff>& cliffs,
                                         const Reach& reach, Image<float>& hidden);

}  // namespace oriel
