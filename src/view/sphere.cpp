#include "view/sphere.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <numbers>

namespace oriel {

vec3 direction_of(vec2 angles) {
  const vec2 c = glm::cos(angles);
  const vec2 s = glm::sin(angles);
  return {c.y * s.x, s.y, -c.y * c.x};
}

vec2 angles_of(vec3 direction) {
  const float level = std::sqrt(direction.x * direction.x + direction.z * direction.z);
  return {std::atan2(direction.x, -direction.z), std::atan2(direction.y, level)};
}

vec2 SphereGrid::pixel_at(vec2 angles) const {
  constexpr float turn = 2 * std::numbers::pi_v<float>;
  vec2 offset = angles - centre_angles;
  if (std::abs(offset.x) > turn / 2) offset.x = std::remainder(offset.x, turn);
  return centre_px + offset * px_per_rad;
}

SphereGrid grid_of(Size size, const SpherePart& part) {
  const vec2 span_deg(part.width_deg, -part.height_deg);
  return {.centre_px = (extent_of(size) - 1.0f) / 2.0f,
          .centre_angles = glm::radians(vec2(part.west_deg, part.north_deg) + span_deg / 2.0f),
          .px_per_rad = extent_of(size) / glm::radians(span_deg)};
}

Ray ray_through(const Camera& view, Size frame, vec2 pixel) {
  const mat3 turn = world_from_view(view.look);
  if (view.projection == Projection::equirect) {
    const vec3 ahead = direction_of(grid_of(frame).angles_at(pixel));
    return {.origin_m = view.eye_m + turn * vec3(-ahead.z, 0, ahead.x) * view.eye_offset_m,
            .direction = turn * ahead};
  }
  const Lens lens = centred_lens(frame, focal_length_px(frame.width, view.fov_deg));
  const vec2 tangent = view.shear + (pixel - lens.centre_px) / lens.focal_px * vec2(1, -1);
  return {.origin_m = view.eye_m + turn[0] * view.eye_offset_m,
          .direction = turn * glm::normalize(vec3(tangent, -1))};
}

std::optional<vec3> project(const Camera& view, Size frame, vec3 direction, float inverse_depth) {
  // In the view's frame, and in units of the point's distance, so that the sky needs no special case.
  vec3 point = (direction - view.eye_m * inverse_depth) * world_from_view(view.look);
  const float offset = view.eye_offset_m * inverse_depth;
  if (view.projection == Projection::equirect) {
    // With a ray r of length t, the point is t r + offset (-r.z, 0, r.x): seen from above, r turned by
    // atan(offset / t). The length of that gives a quadratic in t squared.
    const float b = glm::dot(point, point) - offset * offset;
    const float t =
        std::sqrt(std::max((b + std::sqrt(b * b + 4 * offset * offset * point.y * point.y)) / 2, 1e-12f));
    const vec2 angles(std::atan2(point.x, -point.z) - std::atan2(offset, t),
                      std::asin(std::clamp(point.y / t, -1.0f, 1.0f)));
    return vec3(grid_of(frame).pixel_at(angles), inverse_depth / t);
  }
  point.x -= offset;
  if (point.z >= 0) return std::nullopt;
  const Lens lens = centred_lens(frame, focal_length_px(frame.width, view.fov_deg));
  return vec3(lens.centre_px + (vec2(point) / -point.z - view.shear) * lens.focal_px * vec2(1, -1),
              inverse_depth / glm::length(point));
}

}  // namespace oriel
