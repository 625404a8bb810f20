#pragma once

#include "prepare/sheet.hpp"

namespace oriel {

/// How many steps into a hole a texel lies; 0 for a known one.
using Ring = std::uint16_t;

/// Colours the holes ring by ring from the known texels of their own surface, blurring as it goes.
/// All four channels are filled. Returns each texel's ring.
Image<Ring> fill_smoothly(Image<Rgba8>& colour, const Image<float>& disparity, const Mask& holes);

}  // namespace oriel
