#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <numbers>

#include "render/splat/flat_scene.hpp"
#include "render/splat/splat.hpp"

namespace oriel {
namespace {

int halvings_for(float parallax_px) {
  return static_cast<int>(std::ceil(std::log2(std::clamp(parallax_px / halving_px, 2.0f, max_nearness))));
}

/// Wider cells, where the eye has come so close that surfaces swell by more than the usual ones allow.
float cell_width_px(float swelling) { return cell_texels * std::clamp(swelling / 3, 1.0f, 4.0f); }

}  // namespace

SplatView splat_view(const LayeredImage& photo, const SceneView& view) {
  const Rays& rays = view.rays;
  const float top = std::min(view.top(), max_nearness);
  const vec2 extent = extent_of(photo.size);
  const vec2 steepest =
      glm::max(glm::abs(rays.slope_offset), glm::abs(rays.slope_offset + rays.slope_gain * extent));
  const auto spread = [&](float nearness) { return std::max(least_spread, 1 + rays.slope_gain * nearness); };
  const float cell_px = std::max(cell_width_px(spread(view.focus) / std::min(1.0f, spread(top))),
                                 1.01f * std::sqrt(extent.x * extent.y / max_cells));
  const auto count = [&](float texels) { return std::max(4, static_cast<int>(texels / cell_px)); };
  return {.rays = rays,
          .focus = view.focus,
          .top = top,
          .halvings = halvings_for(glm::length(steepest) * top),
          .cells = {.width = count(extent.x), .height = count(extent.y)}};
}

SplatView splat_view(const LayeredImage& scene, const SpherePart& part, const Camera& view, Size frame) {
  SplatView made{.sphere = true,
                 .equirect = view.projection == Projection::equirect,
                 .texels = grid_of({.width = scene.size.width - 2 * flat_border_px,
                                    .height = scene.size.height - 2 * flat_border_px},
                                   part),
                 .pixels = grid_of(frame),
                 .farthest = scene.depth.farthest,
                 .unit = scene.depth.span() / max_nearness};
  const mat3 turn = world_from_view({.yaw_deg = -glm::degrees(made.texels.centre_angles.x)});
  made.texels.centre_angles.x = 0;
  made.texels.centre_px += vec2(flat_border_px);

  const mat3 axes = turn * world_from_view(view.look);
  made.eye_m = turn * view.eye_m;
  if (made.equirect) {
    made.rays.origin_from_pixel = axes;
    made.stereo_m = axes[1] * view.eye_offset_m;
  } else {
    const Lens lens = centred_lens(frame, focal_length_px(frame.width, view.fov_deg));
    const vec2 step = vec2(1, -1) / lens.focal_px;
    made.rays.origin_from_pixel =
        axes * mat3(vec3(step.x, 0, 0), vec3(0, step.y, 0), vec3(view.shear - step * lens.centre_px, -1));
    made.eye_m += axes[0] * view.eye_offset_m;
  }

  const float offset_m = glm::length(made.eye_m) + glm::length(made.stereo_m);
  const float room = std::max(0.0f, 1 - least_spread - offset_m * made.farthest);
  const float travel = offset_m * scene.depth.span();
  made.top = travel > room ? max_nearness * room / travel : max_nearness;
  const float px_per_rad = -made.texels.px_per_rad.y;
  made.halvings = halvings_for(std::min(travel, room) * px_per_rad);

  const float swelling = 1 / std::max(least_spread, 1 - offset_m * scene.depth.nearest);
  const float half_rows = std::numbers::pi_v<float> / 2 * std::min(px_per_rad, made.texels.px_per_rad.x) /
                          cell_width_px(swelling);
  constexpr float most_half_rows = 2048;
  static_assert(8 * most_half_rows * most_half_rows == max_cells);
  const int rows = 2 * static_cast<int>(std::clamp(half_rows + 0.5f, 1.0f, most_half_rows));
  made.cells = {.width = 2 * rows, .height = rows};
  return made;
}

}  // namespace oriel
