#include "view/window.hpp"

#include <glm/ext/matrix_transform.hpp>

#include "view/sphere.hpp"

namespace oriel {
namespace {

/// The near plane lies at this share of the way from the eye to the glass, so that things can stand out of
/// it.
constexpr float near_share = 0.02f;

}  // namespace

Camera window_camera(const WindowView& view) {
  const vec3 eye = view.eye_m;
  assert(eye.z > 0);
  return {.eye_m = eye,
          .fov_deg = fov_deg_of(view.screen_m.x / (2 * eye.z)),
          .shear = -vec2(eye) / eye.z,
          .aspect = view.screen_m.x / view.screen_m.y,
          .inverse_focus = 1 / eye.z};
}

Camera camera_looking_at(vec3 eye_m, vec3 target_m, float fov_deg) {
  const vec2 angles_deg = glm::degrees(angles_of(target_m - eye_m));
  return {.eye_m = eye_m,
          .look = {.yaw_deg = angles_deg.x, .pitch_deg = angles_deg.y},
          .fov_deg = fov_deg,
          .inverse_focus = 1 / glm::distance(eye_m, target_m)};
}

mat4 clip_from_world(const Camera& camera, Size frame) {
  const vec2 half = half_tangents(camera, frame);
  mat4 clip_from_eye(0);
  clip_from_eye[0][0] = 1 / half.x;
  clip_from_eye[1][1] = 1 / half.y;
  clip_from_eye[2] = {camera.shear / half, 0, -1};
  clip_from_eye[3][2] = near_share / camera.inverse_focus;
  return glm::translate(clip_from_eye * mat4(glm::transpose(world_from_view(camera.look))), -camera.eye_m);
}

std::optional<vec3> frame_point(const mat4& clip_from_world, vec3 point_m, Size frame) {
  const glm::vec4 clip = clip_from_world * glm::vec4(point_m, 1);
  if (clip.w < clip.z) return std::nullopt;
  return vec3((vec2(clip.x, -clip.y) / clip.w + 1.0f) / 2.0f * extent_of(frame), clip.z / clip.w);
}

Size size_in_shape(vec2 screen_m, int long_side_px) {
  const vec2 px = screen_m * (static_cast<float>(long_side_px) / glm::max(screen_m.x, screen_m.y));
  const glm::ivec2 whole(glm::max(px + 0.5f, 1.0f));
  return {.width = whole.x, .height = whole.y};
}

}  // namespace oriel
