#include "view/window.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace oriel {
namespace {

/// The near plane lies at this share of the way from the eye to the glass, so that things can stand out of
/// it.
constexpr float near_share = 0.02f;

/// For an eye at the origin that sees the tangents `centre - half` to `centre + half`.
mat4 frustum(vec2 centre, vec2 half, float near_m) {
  mat4 clip_from_eye(0);
  clip_from_eye[0][0] = 1 / half.x;
  clip_from_eye[1][1] = 1 / half.y;
  clip_from_eye[2] = {centre / half, 0, -1};
  clip_from_eye[3][2] = near_m;
  return clip_from_eye;
}

}  // namespace

Camera window_camera(const WindowView& view) {
  const vec3 eye = view.eye_m;
  assert(eye.z > 0);
  const mat4 clip_from_eye = frustum(-vec2(eye) / eye.z, view.screen_m / (2 * eye.z), near_share * eye.z);
  return {.clip_from_world = glm::translate(clip_from_eye, -eye), .eye_m = eye};
}

Camera camera_looking_at(vec3 eye_m, vec3 target_m, float fov_deg, Size frame) {
  const vec2 half = vec2(frame.width, frame.height) / (2 * focal_length_px(frame.width, fov_deg));
  const mat4 clip_from_eye = frustum(vec2(0), half, near_share * glm::distance(eye_m, target_m));
  return {.clip_from_world = clip_from_eye * glm::lookAtRH(eye_m, target_m, vec3(0, 1, 0)), .eye_m = eye_m};
}

std::optional<vec3> frame_point(const Camera& camera, vec3 point_m, Size frame) {
  const glm::vec4 clip = camera.clip_from_world * glm::vec4(point_m, 1);
  if (clip.w < clip.z) return std::nullopt;
  return vec3((vec2(clip.x, -clip.y) / clip.w + 1.0f) / 2.0f * extent_of(frame), clip.z / clip.w);
}

Size size_in_shape(vec2 screen_m, int long_side_px) {
  const vec2 px = screen_m * (static_cast<float>(long_side_px) / glm::max(screen_m.x, screen_m.y));
  const glm::ivec2 whole(glm::max(px + 0.5f, 1.0f));
  return {.width = whole.x, .height = whole.y};
}

}  // namespace oriel
