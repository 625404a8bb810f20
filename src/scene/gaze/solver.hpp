#pragma once

#include <optional>

#include "oriel/gaze.hpp"
#include "scene/character.hpp"

// Where eyes of any kind must point. A target is given from the eyes, in the head's own frame: +z is forward,
// +y is up, and so +x is the character's left.

namespace oriel::gaze {

/// Which targets are followed. For any other, the eyes go back to rest.
struct TargetRange {
  float least_depth = 0;
  std::optional<float> greatest_distance;

  [[nodiscard]] bool holds(vec3 target) const;
};

/// Degrees towards +x and upwards.
[[nodiscard]] vec2 angles_to(vec3 target);
/// Turns +z to those angles, with no roll.
[[nodiscard]] mat3 turn_by(vec2 angles_deg);
[[nodiscard]] vec2 held_within(vec2 value, Reach reach);

inline constexpr float painted_least_depth = 0.25f;

/// How far the pupil moves towards +x and upwards, in texture units: to where the line from the head's centre
/// to the target crosses the plane of the eyes. Requires the target in front of that plane.
[[nodiscard]] vec2 pupil_shift(vec3 target, const PaintedEyes& eyes);

/// VRM's maps, which keep the signs of the angles. `eye_x` is positive for the left eye and negative for the
/// right; expressions take 0, since they use the outer map to both sides.
[[nodiscard]] vec2 range_mapped(vec2 angles_deg, const LookAt& maps, float eye_x);

}  // namespace oriel::gaze
