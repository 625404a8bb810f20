#include "logic/world_view.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace oriel::viewer {

Orbit turned(Orbit orbit, vec2 drag, float wheel) {
  constexpr float deg_per_height = 140;
  return {.yaw_deg = std::remainder(orbit.yaw_deg - deg_per_height * drag.x, 360.0f),
          .pitch_deg = std::clamp(orbit.pitch_deg + deg_per_height * drag.y, -85.0f, 85.0f),
          .zoom = std::clamp(orbit.zoom * std::exp(0.1f * wheel), 0.2f, 2.0f)};
}

Camera onlooker(const Orbit& orbit, const Pane& pane, vec2 monitor_m, float rest_m, Size frame) {
  constexpr float fov_deg = 45;
  const vec3 target_m = vec3(0, 0, 0.2f * rest_m) - pane.centre_m / 2.0f;
  const float radius_m = std::max(rest_m, 0.7f * glm::length(monitor_m));
  // What stands in the room is wider than it is tall, and a wide window would cut off its top.
  const float widening = std::max(1.0f, 0.6f * extent_of(frame).x / extent_of(frame).y);
  const float distance_m = 0.88f * radius_m * widening / std::tan(glm::radians(fov_deg / 2)) / orbit.zoom;
  const float yaw = glm::radians(orbit.yaw_deg);
  const float pitch = glm::radians(orbit.pitch_deg);
  const vec3 away(std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch));
  return camera_looking_at(target_m + distance_m * away, target_m, fov_deg);
}

std::vector<Stroke> world_strokes(const Pane& pane, vec2 monitor_m, vec3 eye_m) {
  constexpr std::array corners{vec2(-0.5f, -0.5f), vec2(0.5f, -0.5f), vec2(0.5f, 0.5f), vec2(-0.5f, 0.5f)};
  const auto on_glass = [&](vec2 corner) { return vec3(corner * pane.size_m, 0); };
  const auto on_monitor = [&](vec2 corner) { return vec3(corner * monitor_m, 0) - pane.centre_m; };
  const auto behind = [&](vec2 corner) { return eye_m + 1.5f * (on_glass(corner) - eye_m); };
  std::vector<Stroke> strokes;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const vec2 corner = corners[i];
    const vec2 next = corners[(i + 1) % corners.size()];
    strokes.push_back({Part::monitor, on_monitor(corner), on_monitor(next)});
    strokes.push_back({Part::frustum_behind, on_glass(corner), behind(corner)});
    strokes.push_back({Part::frustum_behind, behind(corner), behind(next)});
    strokes.push_back({Part::frustum, eye_m, on_glass(corner)});
    strokes.push_back({Part::glass, on_glass(corner), on_glass(next)});
  }
  return strokes;
}

}  // namespace oriel::viewer
