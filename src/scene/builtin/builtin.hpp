#pragma once

#include "scene/light.hpp"
#include "scene/room.hpp"

// The scenes that are made in code.

namespace oriel::builtin {

/// A flower that leans out through the glass, and what stands around its vase.
[[nodiscard]] Model3d flower();
[[nodiscard]] Room flower_room(vec2 glass_m);
[[nodiscard]] mat4 flower_placement(const Room& room);

/// A ringed planet, a stream of ice that comes up to the glass, and dust and stars at every depth.
[[nodiscard]] Model3d deep_field();
[[nodiscard]] Lighting deep_field_lighting();
[[nodiscard]] mat4 deep_field_placement(vec2 glass_m);

}  // namespace oriel::builtin
