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

/// An owl on a stump. Its eyes can be taken as rotating or as painted, and it blinks.
[[nodiscard]] Model3d watcher();
inline constexpr float watcher_head_share = 0.4f;

}  // namespace oriel::builtin
