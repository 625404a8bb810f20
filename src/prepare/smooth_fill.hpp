#pragma once

#include "prepare/sheet.hpp"

namespace oriel {

/// Colours the holes ring by ring from the known texels of their own surface, blurring as it goes.
/// All four channels are filled. Returns the number of rings, which is about the widest hole's width.
int fill_smoothly(Image<Rgba8>& colour, const Image<float>& disparity, const Mask& holes);

}  // namespace oriel
