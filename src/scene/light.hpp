#pragma once

#include "view/camera.hpp"

namespace oriel {

/// The one distant light that casts shadows.
struct KeyLight {
  vec3 towards{-0.4f, 0.55f, 0.73f};  ///< From the scene to the light, in the screen's frame; of any length.
  vec3 colour{1};                     ///< Linear RGB; 1 is ordinary daylight.
  bool operator==(const KeyLight&) const = default;
};

struct Lighting {
  KeyLight key;
  vec3 sky{0.42f, 0.45f, 0.5f};       ///< The soft light from above.
  vec3 ground{0.2f, 0.19f, 0.19f};    ///< And from below.
  Rgba8 background{18, 20, 26, 255};  ///< Shown where there is nothing.
  bool operator==(const Lighting&) const = default;
};

}  // namespace oriel
