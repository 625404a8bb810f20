#pragma once

#include <functional>

#include "oriel/image.hpp"
#include "oriel/monitor.hpp"
#include "oriel/result.hpp"
#include "view/sphere.hpp"

namespace oriel {

/// The views that a sphere's depth is estimated from are square, and this wide.
inline constexpr float depth_view_fov_deg = 100;

/// Inverse depth along the view's axis, with a scale and an offset of its own, at any size. NaN is unknown.
using EstimateView = std::function<Result<Image<float>>(ImageView<const Rgba8> picture, const Look& look)>;

/// Radial inverse depth of unknown scale and offset, at the size of `colour`. Overlapping views are
/// estimated, brought to one scale and blended, so there is no step between them or at the wrap.
[[nodiscard]] Result<Image<float>> estimate_sphere(ImageView<const Rgba8> colour, const SpherePart& part,
                                                   Size view_size, const EstimateView& estimate,
                                                   const Monitor& monitor = {});

}  // namespace oriel
