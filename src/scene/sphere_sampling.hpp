#pragma once

#include <functional>

#include "oriel/image.hpp"
#include "view/sphere.hpp"

namespace oriel {

/// Where a texel of a new picture looks. The direction need not have unit length.
using TexelDirection = std::function<vec3(vec2 texel)>;

// A new picture from an equirectangular one, whose border is carried on where it covers nothing.

/// Cubic, and opaque.
[[nodiscard]] Image<Rgba8> resample_sphere(ImageView<const Rgba8> source, const SpherePart& part, Size size,
                                           const TexelDirection& direction);
[[nodiscard]] Image<Rgba16> resample_sphere(ImageView<const Rgba16> source, const SpherePart& part, Size size,
                                            const TexelDirection& direction);
/// Linear.
[[nodiscard]] Image<float> resample_sphere(ImageView<const float> source, const SpherePart& part, Size size,
                                           const TexelDirection& direction);

[[nodiscard]] InverseDepthRange depth_range_of(ImageView<const float> inverse_depth);

}  // namespace oriel
