#include "render/gaussians/gaussian_view.hpp"

#include <glm/matrix.hpp>

namespace oriel {

using glm::mat4;
using glm::vec4;

GaussianView gaussian_view(const mat4& clip_from_world, vec3 eye_m, const mat4& world_from_scene,
                           Size frame) {
  const mat4 rows = glm::transpose(clip_from_world * world_from_scene);
  const vec2 half = extent_of(frame) / 2.0f;
  return {.pixel = {half.x * rows[0] + (half.x - 0.5f) * rows[3],
                    -half.y * rows[1] + (half.y - 0.5f) * rows[3], rows[3]},
          .depth_over = {0, 0, 0, 1},
          .depth_under = rows[3],
          .eye = vec3(glm::inverse(glm::dmat4(world_from_scene)) * glm::dvec4(eye_m, 1)),
          .near = clip_from_world[3].z,
          // The glass may change its size, and so the scale, without a new sort.
          .forward = vec3(glm::normalize(-glm::dvec3(glm::transpose(world_from_scene)[2])))};
}

GaussianView gaussian_view(const View& view, float zero, float near_m, const mat3& photo_from_scene) {
  // This is `project` for a photo with a focal length of one pixel, with every term multiplied by the
  // distance.
  const Rays rays = rays_of(view, Lens());
  const mat3 rows = glm::transpose(photo_from_scene);
  const vec4 distance(-rows[2], 0);
  const vec4 depth = vec4(0, 0, 0, 1) - zero * distance;
  const glm::mat3x4 origin(vec4(rows[0], 0) - rays.slope_offset.x * depth,
                           vec4(-rows[1], 0) - rays.slope_offset.y * depth,
                           distance + rays.slope_gain * depth);
  return {.pixel = origin * glm::transpose(glm::inverse(rays.origin_from_pixel)),
          .depth_over = depth,
          .depth_under = distance,
          .eye = rows * view.eye_m,
          .near = near_m,
          .forward = -rows[2]};
}

}  // namespace oriel
