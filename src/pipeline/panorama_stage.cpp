#include "pipeline/panorama_stage.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "scene/sphere_sampling.hpp"
#include "view/sphere_reach.hpp"

namespace oriel {

Result<std::unique_ptr<PanoramaStage>> PanoramaStage::open(const Source& source, const Audience& audience,
                                                           const PhotoStageOptions& options,
                                                           const PanoramaOptions& panorama, Backend backend,
                                                           const ModelStore& models, const Monitor& monitor) {
  auto stage = std::make_unique<PanoramaStage>();
  stage->picture_ = source.picture;
  stage->part_ = source.picture.part.value_or(SpherePart{});
  // True to scale, unless all is so far that leaning would show nothing, or so near that it would hit things.
  const float near_m = 1 / near_inverse_depth(source);
  stage->strength_ = options.strength.value_or(near_m / std::clamp(near_m, 0.5f, 2.5f));
  // Without a known screen there is no true angle.
  stage->fits_fov_to_frame_ = !panorama.fov_deg && audience.screen_m.x <= 0;
  SphereInWindow& placed = stage->placed_;
  placed = {.viewing_distance_m = options.viewing_distance_m,
            .look = panorama.look.value_or(first_look(source.picture)),
            .fov_deg = stage->fits_fov_to_frame_ ? first_fov_deg(extent_of(audience.frame), source.picture)
                                                 : panorama.fov_deg,
            .strength = stage->strength_};

  const bool for_any_eye = audience.eyes_m.empty();
  std::vector<SphereView> views;
  for (const vec3 eye_m : for_any_eye ? std::vector{vec3(0, 0, placed.viewing_distance_m)} : audience.eyes_m)
    views.push_back(view_through(placed, {.screen_m = audience.screen_m, .eye_m = eye_m}, eye_m));
  SphereDemand demand = demand_of(views, audience.frame, depth_range_of(source.inverse_depth));
  if (for_any_eye) {
    constexpr float seated_reach_m = 0.5f;
    demand.reach_m =
        std::min(comfortable_parallax_rad * near_m, seated_reach_m * std::max(1.0f, placed.strength));
    demand.seen.clear();
    placed.reach_m = demand.reach_m;
  } else {
    ORIEL_CHECK(check_reach(demand.reach_m, 1 / near_m, monitor));
  }
  const float own_px_per_rad = grid_of(eye_of(source.picture, 0).region.size(), stage->part_).px_per_rad.x;
  const auto side_px = static_cast<float>(std::max(audience.frame.width, audience.frame.height));
  const int sharpest_px = 1 + static_cast<int>(std::min(side_px * own_px_per_rad / demand.px_per_rad, 1e6f));
  stage->sharpest_frame_ = {.width = sharpest_px, .height = sharpest_px};
  ORIEL_TRY(const Processor processor, open_processor(backend));
  ORIEL_TRY(stage->draw_, load_panorama(source, 0, demand, options.layers, processor, models, monitor));
  return stage;
}

Result<> PanoramaStage::draw(const Moment& moment, ImageView<Rgba8> frame) {
  if (fits_fov_to_frame_) placed_.fov_deg = first_fov_deg(extent_of(frame.size()), picture_);
  last_view_ = view_through(placed_, moment.view, moment.viewer_m);
  last_frame_ = frame.size();
  return draw_(last_view_, frame);
}

Result<> PanoramaStage::draw_from_outside(const Moment& moment, const Camera& camera,
                                          ImageView<Rgba8> frame) {
  // The rows of the matrix are the camera's axes: right over the half width's tangent, and ahead.
  const mat4 rows = glm::transpose(camera.clip_from_world);
  const vec2 angles_deg = glm::degrees(angles_of(world_from_view(placed_.look) * vec3(rows[3])));
  return draw_({.eye_m = view_through(placed_, {moment.view.screen_m, camera.eye_m}, camera.eye_m).eye_m,
                .look = {.yaw_deg = angles_deg.x, .pitch_deg = angles_deg.y},
                .fov_deg = 2 * glm::degrees(std::atan(1 / glm::length(vec3(rows[0]))))},
               frame);
}

}  // namespace oriel
