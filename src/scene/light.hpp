#pragma once

#include "view/camera.hpp"

namespace oriel {

/// The one distant light that casts shadows.
struct KeyLight {
  vec3 towards{-0.4f, 0.55f, 0.73f};  ///< From the scene to the light, in the screen's frame; of any length.
  vec3 colour{1};                     ///< Linear RGB; 1 is ordinary daylight.
};

}  // namespace oriel
