#include "view/sphere_window.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace oriel {

float default_fov_deg(vec2 extent, const SpherePart& part, float yaw_deg) {
  constexpr float narrowest_tangent = 0.02f;
  const SphereGrid unit = grid_of({.width = 1, .height = 1}, part);
  const Look look = first_look(part);
  const auto is_covered = [&](vec2 half_tangents) {
    // Room for what leaning brings in.
    const vec2 outer = half_tangents + vec2(0.15f, 0.05f) * half_tangents.x;
    for (const float x : {-1.0f, 0.0f, 1.0f})
      for (const float y : {-1.0f, 0.0f, 1.0f}) {
        const mat3 turn =
            world_from_view({.yaw_deg = look.yaw_deg + x * yaw_deg, .pitch_deg = look.pitch_deg});
        const vec2 place = glm::abs(unit.pixel_at(angles_of(turn * vec3(vec2(x, y) * outer, -1))));
        if (place.y > 0.5f || (place.x > 0.5f && !part.wraps())) return false;
      }
    return true;
  };
  vec2 half_tangents =
      std::tan(glm::radians(default_view_fov_deg / 2)) * extent / std::max(extent.x, extent.y);
  while (half_tangents.x > narrowest_tangent && !is_covered(half_tangents)) half_tangents *= 0.98f;
  return fov_deg_of(half_tangents.x);
}

Camera view_through(const SphereInWindow& placed, const WindowView& window, vec3 viewer_m) {
  const float rest_m = placed.viewing_distance_m;
  vec3 move_m = viewer_m - (placed.in_room ? placed.in_room->rest_m : vec3(0, 0, rest_m));
  if (placed.reach_m) {
    // True for half the reach, and from there on ever slower.
    const float half_m = *placed.reach_m / 2;
    const float far_m = placed.strength * glm::length(move_m);
    if (far_m > half_m) move_m *= half_m * (1 + std::tanh(far_m / half_m - 1)) / far_m;
  }
  move_m += window.eye_m - viewer_m;
  if (placed.in_room) {
    const mat3 turn = world_from_view(placed.look) * mat3(placed.in_room->room_from_screen);
    const Camera through = window_camera(window);
    return {.eye_m = turn * move_m * placed.strength,
            .look = look_of(turn),
            .fov_deg = through.fov_deg,
            .shear = through.shear};
  }

  const float distance_m = std::max(rest_m + move_m.z, rest_m / 10);
  const float half_width_m =
      placed.fov_deg ? rest_m * std::tan(glm::radians(*placed.fov_deg / 2)) : window.screen_m.x / 2;
  return {.eye_m = world_from_view(placed.look) * move_m * placed.strength,
          .look = placed.look,
          .fov_deg = fov_deg_of(half_width_m / distance_m),
          .shear = -vec2(move_m) / distance_m};
}

Look dragged(Look look, vec2 widths, float fov_deg, const SpherePart& part) {
  const vec2 turn_deg = widths * glm::degrees(2 * std::tan(glm::radians(fov_deg / 2)));
  const float middle_deg = part.west_deg + part.width_deg / 2;
  const float off_deg = std::remainder(look.yaw_deg - middle_deg, 360.0f) - turn_deg.x;
  // Whole turns are counted, so that keys saved along the way turn as the user did.
  constexpr float most_keyed_deg = 3600;
  look.yaw_deg = part.wraps() ? std::fmod(look.yaw_deg - turn_deg.x, most_keyed_deg)
                              : middle_deg + std::clamp(off_deg, -part.width_deg / 2, part.width_deg / 2);
  look.pitch_deg = std::clamp(look.pitch_deg + turn_deg.y, part.north_deg - part.height_deg, part.north_deg);
  return look;
}

Look first_look(const SpherePart& part) {
  return {.yaw_deg = part.wraps() ? 0 : part.west_deg + part.width_deg / 2,
          .pitch_deg = part.height_deg > 120 ? 0 : part.north_deg - part.height_deg / 2};
}

}  // namespace oriel
