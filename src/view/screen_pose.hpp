#pragma once

#include "view/window.hpp"

// A screen anywhere in a room. The room has +y up, and its frame is that of an upright screen at its origin.

namespace oriel {

/// The glass's frame in the room, for glass that is looked through along `look`.
[[nodiscard]] mat4 room_from_screen(vec3 centre_m, const Look& look);

/// The angles of a rotation; the reverse of `world_from_view`. Straight up or down there is no roll.
[[nodiscard]] Look look_of(const mat3& world_from_view);

[[nodiscard]] inline vec3 moved_by(const mat4& transform, vec3 point) {
  return transform * glm::vec4(point, 1);
}

/// The same frustum in another frame, which a rigid transform leads to.
[[nodiscard]] Camera moved_by(const mat4& transform, Camera camera);

struct GlassInRoom {
  mat4 room_from_screen{1};
  vec3 rest_m{0, 0, default_viewing_distance_m};  ///< Where the eye rests, in the screen's frame.

  /// Whether it lies flat enough for things to stand on it.
  [[nodiscard]] bool is_table() const;
  bool operator==(const GlassInRoom&) const = default;
};

/// The eye rests `distance_m` in front of the room's origin, so that all screens agree on it. Where that
/// would look along the glass or at its back, it rests before the glass itself, or stands at a table.
[[nodiscard]] GlassInRoom glass_in_room(const mat4& room_from_screen, float distance_m);

/// The eye for a picture that is fixed to the glass, and is whole from `distance_m` straight before it. The
/// room is sheared about the glass until the eye rests there, so the picture still stands still.
[[nodiscard]] vec3 squared_up(vec3 eye_m, const GlassInRoom& glass, float distance_m);

}  // namespace oriel
