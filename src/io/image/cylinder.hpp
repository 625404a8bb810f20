#pragma once

#include "oriel/image.hpp"
#include "view/sphere.hpp"

// A phone's sweep lies on a cylinder. Its columns are those of an equirectangular picture of the same `part`,
// but its rows are even in the tangent of the latitude.

namespace oriel {

/// Cubic, at the same size.
[[nodiscard]] Image<Rgba8> equirect_from_cylinder(ImageView<const Rgba8> colour, const SpherePart& part);
[[nodiscard]] Image<Rgba16> equirect_from_cylinder(ImageView<const Rgba16> colour, const SpherePart& part);

// Rows are picked, since mixing them would invent surfaces between the two sides of an edge.
[[nodiscard]] Image<float> equirect_from_cylinder(ImageView<const float> depth, const SpherePart& part);
[[nodiscard]] Image<float> cylinder_from_equirect(ImageView<const float> depth, const SpherePart& part);

}  // namespace oriel
