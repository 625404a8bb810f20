#pragma once

#include "prepare/surfaces.hpp"

namespace oriel {

/// Where a map blurs hair or twigs with the ground, it is left with bumps and ledges at depths where nothing
/// is. They are told from real surfaces, the plateaus, by their size. A ramp that ends on one is carried on
/// to the closest plateau. `surfaces` is what `split_ramps` made of `disparity`.
void join_loose_ends(Surfaces& surfaces, const Image<float>& disparity);

}  // namespace oriel
