#pragma once

#include "oriel/scene_options.hpp"
#include "scene/shapes.hpp"

// What the user adds to the place of a model or a scene of Gaussians.

namespace oriel {

[[nodiscard]] inline mat4 turned_by_hand(const ModelOptions& options) {
  return shapes::turned(glm::radians(options.turn_deg), shapes::y_axis) *
         shapes::turned(glm::radians(-options.pitch_deg), shapes::x_axis) *
         shapes::turned(glm::radians(-options.roll_deg), shapes::z_axis);
}

/// Scales what `placed` has put in the screen's frame, about the point that it takes `anchor` to, and then
/// offsets it.
[[nodiscard]] inline mat4 moved_by_hand(const ModelOptions& options, const mat4& placed, vec3 anchor) {
  return shapes::moved(vector_of(options.offset_m)) * placed * shapes::moved((1 - options.scale) * anchor) *
         shapes::scaled(vec3(options.scale));
}

}  // namespace oriel
