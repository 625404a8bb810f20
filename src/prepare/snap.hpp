#pragma once

#include "prepare/sheet.hpp"

namespace oriel {

/// Turns each blurred depth edge into a cliff along the photo's own outline. Every texel on the edge's ramp
/// goes to the near or the far surface, whichever its colour belongs to, so nothing floats between them.
void snap_to_outlines(Image<float>& disparity, ImageView<const Rgba8> colour, float depth_texel_px);

}  // namespace oriel
