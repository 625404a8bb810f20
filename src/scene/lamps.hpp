#pragma once

#include "scene/posture.hpp"

// The lights that a model's file holds.

namespace oriel {

/// `Lamp::cone`, from the angles to the axis within which the light is whole, and at which it ends.
[[nodiscard]] vec2 spot_cone(float inner_rad, float outer_rad);

/// Files state light in units that differ ten thousandfold, so this scales all the lamps together until the
/// best lit parts of the model are as bright as in the studio. It keeps those that light the model most, up
/// to `most_lamps`, and lets the first cast shadows unless it stands among what it lights.
void expose_lamps(Model3d& model, std::span<const Posture> postures);

/// With no key light, and only enough soft light that shadows are not black.
[[nodiscard]] Lighting dimmed_for_lamps(Lighting lighting);

/// Adds the model's lamps. They light it alike at any size.
[[nodiscard]] Lighting with_lamps(Lighting lighting, const Model3d& model, const Posture& posture,
                                  const mat4& world_from_model);

}  // namespace oriel
