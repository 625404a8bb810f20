#pragma once

#include "noise.hpp"
#include "oriel/image.hpp"

namespace oriel::sample {

inline constexpr float fov_deg = 60;  ///< Horizontal.

struct Photograph {
  Image<Rgba8> colour;
  Image<float> inverse_depth;  ///< In 1/m along the camera's axis, at each pixel's centre. The sky is zero.
};

/// Ray-traces the scene. `eye_m` moves the camera along its own axes without turning it.
[[nodiscard]] Photograph photograph(Size size, vec3 eye_m);

}  // namespace oriel::sample
