#pragma once

#include <cstdint>
#include <vector>

#include "logic/desk.hpp"

// The room seen from outside: the monitor, the window on it, the eye and its frustum. In the pane's frame.

namespace oriel::viewer {

/// Where the onlooker stands.
struct Orbit {
  float yaw_deg = 52;  ///< From behind the viewer towards their right.
  float pitch_deg = 20;
  float zoom = 1;
};

/// After a drag by `drag` of the window's height, and `wheel` notches inwards.
[[nodiscard]] Orbit turned(Orbit orbit, vec2 drag, float wheel);

/// Takes in the whole monitor and an eye that rests `rest_m` before it.
[[nodiscard]] Camera onlooker(const Orbit& orbit, const Pane& pane, vec2 monitor_m, float rest_m, Size frame);

enum class Part : std::uint8_t { monitor, glass, frustum, frustum_behind };

struct Stroke {
  Part part;
  vec3 from_m;
  vec3 to_m;
};

[[nodiscard]] std::vector<Stroke> world_strokes(const Pane& pane, vec2 monitor_m, vec3 eye_m);

}  // namespace oriel::viewer
