#include "scene/gaze/solver.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace oriel::gaze {

bool TargetRange::holds(vec3 target) const {
  return target.z > least_depth && glm::length(target) <= greatest_distance.value_or(INFINITY);
}

vec2 angles_to(vec3 target) {
  return glm::degrees(
      vec2(std::atan2(target.x, target.z), std::atan2(target.y, std::hypot(target.x, target.z))));
}

mat3 turn_by(vec2 angles_deg) {
  const vec2 sine = glm::sin(glm::radians(angles_deg));
  const vec2 cosine = glm::cos(glm::radians(angles_deg));
  const vec3 side(cosine.x, 0, -sine.x);
  const vec3 forward(sine.x * cosine.y, sine.y, cosine.x * cosine.y);
  return {side, glm::cross(forward, side), forward};
}

vec2 held_within(vec2 value, Reach reach) {
  return glm::clamp(value, {-reach.side, -reach.down}, {reach.side, reach.up});
}

vec2 pupil_shift(vec3 target, const PaintedEyes& eyes) {
  return held_within(eyes.head_radius * vec2(target) / (target.z + eyes.head_radius), eyes.reach);
}

vec2 range_mapped(vec2 angles_deg, const LookAt& maps, float eye_x) {
  const auto through = [](const RangeMap& map, float angle_deg) {
    // A range of 0 means all or nothing.
    const float share = std::min(std::abs(angle_deg) / std::max(map.input_deg, 1e-3f), 1.f);
    return std::copysign(share, angle_deg) * map.output;
  };
  return {through(angles_deg.x * eye_x < 0 ? maps.inner : maps.outer, angles_deg.x),
          through(angles_deg.y > 0 ? maps.up : maps.down, angles_deg.y)};
}

}  // namespace oriel::gaze
