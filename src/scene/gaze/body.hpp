#pragma once

#include "scene/posture.hpp"

// The head and the arms of a character.

namespace oriel::gaze {

/// The node that the file or its name says is the head, or else the last of the neck, or -1. `moves` is from
/// `moving_nodes`.
[[nodiscard]] int head_of(const Model3d& model, const std::vector<bool>& moves);

/// Square to the line between the shoulders, or zero if there are none.
[[nodiscard]] vec3 facing_of_body(const Model3d& model, std::span<const mat4> model_from_node);

/// Lets the arms of a character hang if both stand straight out, and `playing`, which may be null, never
/// turns them. Any other model is left as it is.
void lower_arms(Model3d& model, Animation* playing);

}  // namespace oriel::gaze
