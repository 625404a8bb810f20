#pragma once

#include "prepare/stereo/semi_global.hpp"

// Which matches to believe.

namespace oriel {

/// Makes unknown what the two eyes do not agree on.
void cross_check(Disparities& both);

/// Makes unknown each patch that is too small to be a thing, and each small one that fits the pictures
/// little better than the surface behind it would, as happens on stripes and along level edges.
void drop_doubtful_patches(Image<float>& disparity, Eye eye, const EyePair& eyes);

/// Where a picture changes too little along its rows for any match to mean something.
[[nodiscard]] Mask blank_parts(const Image<float>& brightness);

/// What only one eye sees looks like the far surface beside it, unless the eyes are swapped. This counts the
/// gaps of a checked map that do, less those that look like the near surface, over the root of their number.
[[nodiscard]] float evidence_of_order(const Disparities& both, const EyePair& eyes);

}  // namespace oriel
