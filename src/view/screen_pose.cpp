#include "view/screen_pose.hpp"

#include <cmath>
#include <glm/ext/matrix_transform.hpp>

namespace oriel {

mat4 room_from_screen(vec3 centre_m, const Look& look) {
  return glm::translate(mat4(1), centre_m) * mat4(world_from_view(look));
}

Look look_of(const mat3& world_from_view) {
  constexpr float least_level_part = 1e-4f;
  const vec3 right = world_from_view[0];
  const vec3 up = world_from_view[1];
  const vec3 ahead = -world_from_view[2];
  const float level_part = std::hypot(ahead.x, ahead.z);
  const bool is_vertical = level_part < least_level_part;
  return {.yaw_deg = glm::degrees(is_vertical ? std::atan2(right.z, right.x) : std::atan2(ahead.x, -ahead.z)),
          .pitch_deg = glm::degrees(std::atan2(ahead.y, level_part)),
          .roll_deg = is_vertical ? 0 : glm::degrees(std::atan2(-right.y, up.y))};
}

Camera moved_by(const mat4& transform, Camera camera) {
  camera.eye_m = moved_by(transform, camera.eye_m);
  camera.look = look_of(mat3(transform) * world_from_view(camera.look));
  return camera;
}

bool GlassInRoom::is_table() const {
  constexpr float steepest_deg = 30.5f;
  return room_from_screen[2].y > std::cos(glm::radians(steepest_deg));
}

GlassInRoom glass_in_room(const mat4& room_from_screen, float distance_m) {
  // From the plane of the glass.
  constexpr float grazing_deg = 10;
  constexpr float standing_deg = 55;
  const vec3 shared_m = moved_by(glm::inverse(room_from_screen), {0, 0, distance_m});
  if (shared_m.z > glm::length(shared_m) * std::sin(glm::radians(grazing_deg)))
    return {.room_from_screen = room_from_screen, .rest_m = shared_m};
  GlassInRoom glass{.room_from_screen = room_from_screen};
  const float angle = glm::radians(glass.is_table() ? standing_deg : 90);
  glass.rest_m = distance_m * vec3(0, -std::cos(angle), std::sin(angle));
  return glass;
}

vec3 squared_up(vec3 eye_m, const GlassInRoom& glass, float distance_m) {
  const float heights = eye_m.z / glass.rest_m.z;
  return {vec2(eye_m) - heights * vec2(glass.rest_m), heights * distance_m};
}

}  // namespace oriel
