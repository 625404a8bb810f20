#include "io/web/first_view.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/trigonometric.hpp>

namespace oriel {
namespace {

/// A little more than the player's `rimDeg`, so that the player finds no need to move the view.
constexpr float first_view_rim_deg = 1.25f;
/// The height over the width of an upright phone, which a view of a given width must be ready to fill.
constexpr float tallest_page = 2.4f;

bool sees_only_picture(const SpherePart& part, const FirstView& view) {
  const auto is_within = [](float angle_deg, float least_deg, float most_deg) {
    return angle_deg >= least_deg + first_view_rim_deg && angle_deg <= most_deg - first_view_rim_deg;
  };
  // A pole that is covered is no edge.
  const float south_deg = part.north_deg - part.height_deg;
  const float lowest_deg = south_deg < first_view_rim_deg - 90 ? -INFINITY : south_deg;
  const float highest_deg = part.north_deg > 90 - first_view_rim_deg ? INFINITY : part.north_deg;
  const mat3 pitched = world_from_view({.pitch_deg = view.look.pitch_deg});
  for (const float y : {-view.half_tangents.y, view.half_tangents.y}) {
    if (!is_within(view.look.pitch_deg + glm::degrees(std::atan(y)), lowest_deg, highest_deg)) return false;
    for (const float x : {-view.half_tangents.x, view.half_tangents.x}) {
      const vec2 corner_deg = glm::degrees(angles_of(pitched * vec3(x, y, -1)));
      if (!is_within(corner_deg.y, lowest_deg, highest_deg)) return false;
      if (!part.wraps() &&
          !is_within(view.look.yaw_deg + corner_deg.x, part.west_deg, part.west_deg + part.width_deg))
        return false;
    }
  }
  return true;
}

}  // namespace

FirstView first_view_of(const SpherePart& part, Look look, std::optional<float> fov_deg) {
  constexpr float narrowest_tangent = 0.01f;
  constexpr int steps = 200;
  const auto half_tangent = [](float angle_deg) {
    return std::tan(glm::radians(std::clamp(angle_deg, 1.0f, 170.0f) / 2));
  };
  const vec2 wanted = fov_deg ? half_tangent(*fov_deg) * vec2(1, tallest_page) : vec2(1);
  const vec2 spans_deg = vec2(part.width_deg, part.height_deg) - 2 * first_view_rim_deg;
  const vec2 middle_deg(part.west_deg + part.width_deg / 2, part.north_deg - part.height_deg / 2);
  FirstView view{.look = {.yaw_deg = middle_deg.x, .pitch_deg = middle_deg.y},
                 .half_tangents = glm::min(wanted, {half_tangent(spans_deg.x), half_tangent(spans_deg.y)})};
  while (view.half_tangents.x > narrowest_tangent && !sees_only_picture(part, view))
    view.half_tangents *= 0.99f;

  // From the middle, it turns towards the look for as long as it stays on the picture.
  const auto turn = [&](float Look::* angle, float to_deg) {
    const float from_deg = view.look.*angle;
    for (int step = steps; step >= 0; --step) {
      view.look.*angle = std::lerp(from_deg, to_deg, static_cast<float>(step) / steps);
      if (sees_only_picture(part, view)) return;
    }
  };
  turn(&Look::pitch_deg, look.pitch_deg);
  turn(&Look::yaw_deg, middle_deg.x + std::remainder(look.yaw_deg - middle_deg.x, 360.0f));
  return view;
}

}  // namespace oriel
