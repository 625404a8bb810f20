#include "view/camera.hpp"

#include <cmath>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <numbers>

namespace oriel {
namespace {

/// In homogeneous form, `scale * p + offset`.
mat3 scale_then_move(vec2 scale, vec2 offset) {
  return {vec3(scale.x, 0, 0), vec3(0, scale.y, 0), vec3(offset, 1)};
}

/// From a tangent `m = r.xy / -r.z` to pixels.
mat3 pixel_from_tangent(const Lens& lens) {
  return scale_then_move(lens.focal_px * vec2(1, -1), lens.centre_px);
}

/// Acts on rays written as (x, y, -z), which are homogeneous tangents.
mat3 rotation(const Look& look) {
  const vec3 angle = glm::radians(vec3(look.yaw_deg, look.pitch_deg, look.roll_deg));
  const vec3 c = glm::cos(angle);
  const vec3 s = glm::sin(angle);
  const mat3 yaw(vec3(c.x, 0, -s.x), vec3(0, 1, 0), vec3(s.x, 0, c.x));
  const mat3 pitch(vec3(1, 0, 0), vec3(0, c.y, -s.y), vec3(0, s.y, c.y));
  const mat3 roll(vec3(c.z, -s.z, 0), vec3(s.z, c.z, 0), vec3(0, 0, 1));
  return yaw * pitch * roll;
}

}  // namespace

vec2 half_tangents(const Camera& camera, Size frame) {
  const float aspect = camera.aspect.value_or(extent_of(frame).x / extent_of(frame).y);
  return std::tan(glm::radians(camera.fov_deg / 2)) * vec2(1, 1 / aspect);
}

float fov_deg_of(float half_tangent) { return 2 * glm::degrees(std::atan(half_tangent)); }

mat3 world_from_view(const Look& look) {
  const mat3 flip_z(vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, -1));
  return flip_z * rotation(look) * flip_z;
}

View view_of(const Camera& camera, Size frame) {
  const float spread = 1 + camera.eye_m.z * camera.inverse_focus;
  const vec2 focal_px = extent_of(frame) / (2 * spread * half_tangents(camera, frame));
  const vec2 middle = camera.shear * spread + vec2(camera.eye_m) * camera.inverse_focus;
  return {.eye_m = camera.eye_m,
          .look = camera.look,
          .inverse_focus = camera.inverse_focus,
          .lens = {.focal_px = focal_px,
                   .centre_px = centred_lens(frame, 1).centre_px - middle * focal_px * vec2(1, -1)}};
}

Camera camera_of(const View& view, Size frame) {
  const float spread = 1 + view.eye_m.z * view.inverse_focus;
  const vec2 half = extent_of(frame) / (2 * spread * view.lens.focal_px);
  const vec2 middle =
      (centred_lens(frame, 1).centre_px - view.lens.centre_px) / view.lens.focal_px * vec2(1, -1);
  return {.eye_m = view.eye_m,
          .look = view.look,
          .fov_deg = fov_deg_of(half.x),
          .shear = (middle - vec2(view.eye_m) * view.inverse_focus) / spread,
          .aspect = half.x / half.y,
          .inverse_focus = view.inverse_focus};
}

Lens centred_lens(Size size, float focal_px) {
  return {.focal_px = vec2(focal_px), .centre_px = (extent_of(size) - 1.0f) / 2.0f};
}

float focal_length_px(int width_px, float fov_deg) {
  return static_cast<float>(width_px) / 2 / std::tan(glm::radians(fov_deg) / 2);
}

float usual_fov_deg(Size photo) {
  constexpr float deg_per_rad = 180 / std::numbers::pi_v<float>;
  constexpr float long_side_deg = 60;
  const vec2 extent = extent_of(photo);
  const float focal_px = std::max(extent.x, extent.y) / 2 / std::tan(long_side_deg / 2 / deg_per_rad);
  return 2 * std::atan(extent.x / 2 / focal_px) * deg_per_rad;
}

Lens resized(const Lens& lens, Size from, Size to) {
  const vec2 scale = extent_of(to) / extent_of(from);
  return {.focal_px = lens.focal_px * scale, .centre_px = (lens.centre_px + 0.5f) * scale - 0.5f};
}

Lens cropped(const Lens& lens, vec2 corner_px) {
  return {.focal_px = lens.focal_px, .centre_px = lens.centre_px - corner_px};
}

Result<> check_view(const View& view, InverseDepthRange depth) {
  const auto ahead = [&](float inverse_depth) { return 1 + view.eye_m.z * inverse_depth >= least_spread; };
  if (!ahead(depth.farthest))
    return fail(Errc::bad_option,
                "the eye has gone past the whole scene, which ends {:.3g} m away; move --eye back",
                1 / depth.farthest);
  if (!ahead(view.inverse_focus))
    return fail(Errc::bad_option,
                "the eye has reached the focus plane, {:.3g} m away; move --eye back or --focus farther",
                1 / view.inverse_focus);
  return {};
}

Rays rays_of(const View& view, const Lens& photo) {
  // A ray with tangent m reaches inverse depth w at the photo's tangent m + (E.xy + E.z m) w.
  // Solving that for m at the focus plane gives the shear that keeps the plane still.
  const vec3 eye = view.eye_m;
  const float spread = 1 + eye.z * view.inverse_focus;
  assert(spread > 0);
  const mat3 shear = scale_then_move(vec2(1 / spread), -vec2(eye) * view.inverse_focus / spread);
  const mat3 tangent_from_pixel = rotation(view.look) * shear * glm::inverse(pixel_from_tangent(view.lens));
  return {.origin_from_pixel = pixel_from_tangent(photo) * tangent_from_pixel,
          .slope_offset = photo.focal_px * vec2(eye.x - view.photo_x_m, -eye.y) - eye.z * photo.centre_px,
          .slope_gain = eye.z};
}

Rays remeasured(const Rays& rays, float zero, float unit) {
  const float spread = 1 + rays.slope_gain * zero;
  assert(spread > 0);
  return {
      .origin_from_pixel = scale_then_move(vec2(spread), rays.slope_offset * zero) * rays.origin_from_pixel,
      .slope_offset = rays.slope_offset * unit / spread,
      .slope_gain = rays.slope_gain * unit / spread};
}

std::optional<vec2> project(const Rays& rays, vec2 photo_px, float inverse_depth) {
  const float spread = 1 + rays.slope_gain * inverse_depth;
  if (spread <= 0) return std::nullopt;
  const vec2 origin = (photo_px - rays.slope_offset * inverse_depth) / spread;
  const vec3 pixel = glm::inverse(rays.origin_from_pixel) * vec3(origin, 1);
  if (pixel.z <= 0) return std::nullopt;
  return vec2(pixel) / pixel.z;
}

}  // namespace oriel
