#pragma once

#include <optional>

#include "view/sphere.hpp"

namespace oriel {

/// A view of a panorama that sees only what the picture covers. A page of any shape opens with the most of it
/// that the shape holds, which is how a poster of it covers the page.
struct FirstView {
  Look look;
  vec2 half_tangents;
};

/// As near to `look` as the picture allows, and as wide as `fov_deg` or else 90 degrees each way.
[[nodiscard]] FirstView first_view_of(const SpherePart& part, Look look, std::optional<float> fov_deg);

}  // namespace oriel
