#include "view/facing_plane.hpp"

#include <glm/geometric.hpp>

namespace oriel {

PlaneInView::PlaneInView(const FacingPlane& plane, const Camera& camera, Size frame)
    : plane_(plane),
      camera_(camera),
      frame_(frame),
      turn_(world_from_view(camera.look)),
      rest_turn_(world_from_view(plane.rest.look)),
      half_(half_tangents(camera, frame)),
      rest_half_(half_tangents(plane.rest, frame)),
      normal_(plane.measure == DepthMeasure::along_photo ? vec3(0, 0, -1) : -rest_turn_[2]) {}

std::optional<vec3> PlaneInView::at(vec2 pixel) const {
  constexpr float grazing = 1e-3f;
  const vec2 up_is_y(1, -1);
  const vec2 tangent = camera_.shear + half_ * up_is_y * (2.0f * (pixel + 0.5f) / extent_of(frame_) - 1.0f);
  const Ray ray = camera_.projection == Projection::equirect
                      ? ray_through(camera_, frame_, pixel)
                      : Ray{.origin_m = camera_.eye_m + turn_[0] * camera_.eye_offset_m,
                            .direction = glm::normalize(turn_ * vec3(tangent, -1))};
  // Lengths are in units of the plane's distance, so that infinity needs no case of its own.
  const float w = plane_.inverse_distance;
  const vec3 start = (ray.origin_m - plane_.rest.eye_m) * w;
  const float ahead = 1 - glm::dot(normal_, start);
  const float facing = glm::dot(normal_, ray.direction);
  if (ahead < least_spread || facing < grazing) return std::nullopt;
  const vec3 path = ray.direction * (ahead / facing);
  const vec3 seen = (start + path) * rest_turn_;
  if (-seen.z < grazing) return std::nullopt;

  const vec2 share = ((vec2(seen) / -seen.z - plane_.rest.shear) / rest_half_ * up_is_y + 1.0f) / 2.0f;
  if (plane_.measure == DepthMeasure::along_photo) return vec3(share, w);
  return vec3(share, w / (plane_.measure == DepthMeasure::from_centre ? glm::length(seen)
                                                                      : -glm::dot(path, turn_[2])));
}

}  // namespace oriel
