#pragma once

#include "view/window.hpp"

// Positions are in the screen's frame (view/window.hpp). Left and right are the viewer's own.

namespace oriel {

/// What is known of the viewer at one instant: one row of a trace.
struct Pose {
  double time_s = 0;
  bool found = false;  ///< If not, the rest means nothing.
  vec3 left_m{0};
  vec3 right_m{0};
  float left_open = 0;  ///< From 0, shut, to 1.
  float right_open = 0;

  [[nodiscard]] vec3 centre_m() const { return (left_m + right_m) / 2.f; }
};

/// Where to draw from. It moves without jumps, whether the viewer is found or not, and always has z > 0.
struct Viewpoint {
  vec3 eye_m{0, 0, default_viewing_distance_m};  ///< The chosen eye, with its offset.
  vec3 left_m{-0.032f, 0, default_viewing_distance_m};
  vec3 right_m{0.032f, 0, default_viewing_distance_m};
};

}  // namespace oriel
