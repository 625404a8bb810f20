#pragma once

#include <array>

#include "view/camera.hpp"

namespace oriel {

/// The one distant light that casts shadows.
struct KeyLight {
  vec3 towards{-0.4f, 0.55f, 0.73f};  ///< From the scene to the light, in the screen's frame; of any length.
  vec3 colour{1};                     ///< Linear RGB; 1 is ordinary daylight.
  bool operator==(const KeyLight&) const = default;
};

/// A light of a model's own, as glTF's KHR_lights_punctual has them.
struct Lamp {
  bool distant = false;  ///< It has no place, and its light does not fade.
  vec3 position{0};
  vec3 axis{0, 0, -1};      ///< The way that it shines.
  vec3 colour{1};           ///< Linear RGB, at a distance of 1.
  float inverse_range = 0;  ///< Its light is eased to nothing at the range.
  vec2 cone{-2, -1};  ///< The cosines of the angles from the axis at which its light ends, and is whole.
  /// It casts the key light's shadows, while that is black, as if it were distant.
  bool casts_shadow = false;
  bool operator==(const Lamp&) const = default;
};

inline constexpr int most_lamps = 8;

struct Lighting {
  KeyLight key;
  vec3 sky{0.42f, 0.45f, 0.5f};          ///< The soft light from above.
  vec3 ground{0.2f, 0.19f, 0.19f};       ///< And from below.
  Rgba8 background{18, 20, 26, 255};     ///< Shown where there is nothing.
  std::array<Lamp, most_lamps> lamps{};  ///< In the screen's frame.
  int lamp_count = 0;
  bool operator==(const Lighting&) const = default;
};

}  // namespace oriel
