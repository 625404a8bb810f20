#pragma once

#include "scene/posture.hpp"

// The box behind the glass. Its ruled walls are what tells the eye how deep things are.

namespace oriel {

inline constexpr Rgba8 default_room_colour{84, 108, 140, 255};

struct Room {
  vec2 glass_m;
  float border_m = 0;  ///< A frame this wide lies on the glass, for things to stand out against.

  /// The width, height and depth inside.
  [[nodiscard]] vec3 size_m() const;
  bool operator==(const Room&) const = default;
};

/// In the screen's frame. The walls face inwards only, so that the room can be seen into from outside.
[[nodiscard]] Model3d room_model(const Room& room, Rgba8 colour);

/// Scales and moves what lies within `bounds` to stand on the floor, close behind the glass.
[[nodiscard]] mat4 fitted_into(const Room& room, const BoundingBox& bounds);

}  // namespace oriel
