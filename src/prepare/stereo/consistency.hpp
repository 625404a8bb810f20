#pragma once

#include "prepare/stereo/semi_global.hpp"

// Which matches to believe, and what to put in the place of the rest.

namespace oriel {

/// Makes unknown what the two eyes do not agree on.
void cross_check(Disparities& both);

/// Makes unknown each patch that is too small to be a thing, and each small one that fits the pictures
/// little better than the surface behind it would, as happens on stripes and along level edges.
void drop_doubtful_patches(Image<float>& disparity, Eye eye, const EyePair& eyes);

/// Where a picture changes too little along its rows for any match to mean something.
[[nodiscard]] Mask blank_parts(const Image<float>& brightness);

/// Gives each unknown pixel the disparity of the far side of its gap, since what only one eye sees lies
/// behind what hides it from the other. Requires a known pixel.
void fill_from_far_side(Image<float>& disparity, const Mask& blank);

/// Moves each step in disparity onto the picture's edge, by a median that is weighted by likeness in colour.
void fit_steps_to_edges(Image<float>& disparity, ImageView<const Rgba8> colour, const Mask& measured);

/// What only one eye sees looks like the far surface beside it, unless the eyes are swapped. This counts the
/// gaps of a checked map that do, less those that look like the near surface, over the root of their number.
[[nodiscard]] float evidence_of_order(const Disparities& both, const EyePair& eyes);

}  // namespace oriel
