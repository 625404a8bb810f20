#pragma once

#include "oriel/image.hpp"

namespace oriel {

/// Turns the stairs that rounding to multiples of `step` left on a slope back into the slope. No value moves
/// by more than half a step, and neighbours that differ by more than one step do not affect each other.
void smooth_terraces(ImageView<float> values, float step);

}  // namespace oriel
