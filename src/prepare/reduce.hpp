#pragma once

#include "prepare/sheet.hpp"

namespace oriel {

/// Each texel is the mean of the area that it covers. `size` is no larger than the picture's.
[[nodiscard]] Image<float> averaged_down(ImageView<const float> picture, Size size);
[[nodiscard]] Image<Rgba8> averaged_down(ImageView<const Rgba8> picture, Size size);

/// The size with sides `factor` times as short, and at least one texel.
[[nodiscard]] Size reduced_by(Size size, float factor);

}  // namespace oriel
