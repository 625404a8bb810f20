#pragma once

#include <glm/mat4x4.hpp>
#include <optional>

#include "view/camera.hpp"

// The screen as a pane of glass. It is centred on the origin in the plane z = 0, and the viewer is at z > 0,
// so +x is the viewer's right. Whatever lies at z > 0 stands in front of the glass.

namespace oriel {

using glm::mat4;

inline constexpr float default_viewing_distance_m = 0.55f;
/// The long side of a 24-inch monitor.
inline constexpr float usual_screen_side_m = 0.53f;

struct WindowView {
  vec2 screen_m;  ///< The width and height of the glass that the frame covers.
  vec3 eye_m;     ///< From its centre.
};

/// The off-axis frustum through the glass. Requires the eye at z > 0.
[[nodiscard]] Camera window_camera(const WindowView& view);

/// An ordinary camera with +y up.
[[nodiscard]] Camera camera_looking_at(vec3 eye_m, vec3 target_m, float fov_deg);

/// Depth is reversed: 1 at the near plane, falling to 0 at infinity. Requires a focus that is finite.
[[nodiscard]] mat4 clip_from_world(const Camera& camera, Size frame);

/// Where a point shows, in pixels from the frame's top left corner, and its reversed depth. Nothing if it is
/// before the near plane.
[[nodiscard]] std::optional<vec3> frame_point(const mat4& clip_from_world, vec3 point_m, Size frame);
[[nodiscard]] inline std::optional<vec3> frame_point(const Camera& camera, vec3 point_m, Size frame) {
  return frame_point(clip_from_world(camera, frame), point_m, frame);
}

/// By more than rounding to pixels explains.
[[nodiscard]] inline bool differ_in_shape(vec2 a, vec2 b) {
  return std::abs(std::log(a.x / a.y * b.y / b.x)) > 0.02f;
}

/// The frame with the shape of `screen_m` and the given longer side.
[[nodiscard]] Size size_in_shape(vec2 screen_m, int long_side_px);

}  // namespace oriel
