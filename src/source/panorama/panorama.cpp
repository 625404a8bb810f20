#include "source/panorama/panorama.hpp"

#include <algorithm>

#include "engine/movement.hpp"
#include "engine/window_plan.hpp"
#include "io/image/deep_colour.hpp"
#include "scene/sphere_sampling.hpp"
#include "source/depth/sphere_placement.hpp"
#include "source/panorama/panorama_plan.hpp"
#include "view/sphere_reach.hpp"
#include "view/sphere_shot.hpp"
#include "view/sphere_window.hpp"
#include "view/window_photo.hpp"

namespace oriel {
namespace {

/// A tripod under the camera would take up most of the range of fog and defocus. Only showing the depth needs
/// all of it.
InverseDepthRange shown_depth(const PanoramaData& panorama, const SceneOptions& options) {
  if (shows_depth(options.layout.arrangement) || options.passes.depth) return panorama.depth;
  const float near = near_inverse_depth(panorama.rgbd);
  return near > panorama.depth.farthest ? InverseDepthRange{panorama.depth.farthest, near} : panorama.depth;
}

const DrawSphere& eye_on(const std::vector<DrawSphere>& eyes, float side) {
  return side > 0 ? eyes.back() : eyes.front();
}

struct PanoramaDrawable final : Drawable {
  Result<> draw(const FrameState& state, const RenderTarget& target) override {
    const DrawSphere& draw_eye = eye_on(eyes, state.side);
    if (!vr180_context) return draw_eye(state.camera, target);
    const auto [width, height] = target.size();
    const RenderTarget whole =
        vr180_context->make_target({.width = 2 * width, .height = height}, target.format());
    return draw_eye(state.camera, whole).and_then([&] {
      return copy(whole.crop({width / 2, 0, width, height}), target);
    });
  }
  [[nodiscard]] DepthScale depth_scale(const FrameState& state) const override {
    return {.range = depth, .focus = state.camera.inverse_focus};
  }

  std::vector<DrawSphere> eyes;
  std::optional<RenderContext>
      vr180_context;  ///< Set if a frame is the front half of the sphere that is drawn.
  InverseDepthRange depth;
};

/// Round the viewer, and seen through the glass.
struct WindowPanoramaDrawable final : Drawable {
  Result<> draw(const FrameState& state, const RenderTarget& target) override {
    Camera camera = camera_inside(state, target.size());
    if (state.from_outside) {
      // An onlooker is inside the panorama too, so they turn as asked but stay within reach of its centre.
      const vec3 ahead = world_from_view(state.viewer.look) * -world_from_view(state.camera.look)[2];
      const vec2 angles_deg = glm::degrees(angles_of(ahead));
      camera = {.eye_m = camera.eye_m,
                .look = {.yaw_deg = angles_deg.x, .pitch_deg = angles_deg.y},
                .fov_deg = state.camera.fov_deg};
    }
    // Each half of a stereo panorama was taken from its eye's place already.
    if (eyes.size() == 2) camera.eye_offset_m -= state.side * usual_baseline_m;
    return eye_on(eyes, state.side)(camera, target);
  }

  [[nodiscard]] DepthScale depth_scale(const FrameState& /*state*/) const override { return depth; }

  [[nodiscard]] Result<Camera> camera_in_scene(const FrameState& state, Size frame) const override {
    return camera_inside(state, frame);
  }

  [[nodiscard]] SavedView saved_view(const FrameState& state, Size frame) const override {
    return {.values = key_for(camera_inside(state, frame), frame, first_fov_deg(extent_of(frame), picture))};
  }

  [[nodiscard]] Look dragged(const FrameState& state, vec2 widths, Size frame) const override {
    return oriel::dragged(state.viewer.look, widths, camera_inside(state, frame).fov_deg,
                          picture.part.value_or(SpherePart{}));
  }

  [[nodiscard]] Camera camera_inside(const FrameState& state, Size frame) const {
    SphereInWindow now = placed;
    now.look = state.viewer.look;
    if (!state.from_outside) now.in_room = state.viewer.in_room;
    now.strength *= state.viewer.emphasis;
    if (fits_fov_to_frame) now.fov_deg = first_fov_deg(extent_of(frame), picture);
    return view_through(now, state.window(), state.from_outside ? state.camera.eye_m : state.viewer.head_m);
  }

  SphereInWindow placed;
  bool fits_fov_to_frame = false;
  Picture picture;
  DepthScale depth;
  std::vector<DrawSphere> eyes;
};

Result<std::unique_ptr<Drawable>> prepare_in_window(const PanoramaData& panorama, const ScenePlan& plan,
                                                    const Context& context, const Monitor& monitor) {
  // True to scale, unless all is so far that leaning would show nothing, or so near that it would hit things.
  constexpr float least_near_m = 0.5f;
  constexpr float most_near_m = 2.5f;
  constexpr float seated_reach_m = 0.5f;
  const SceneOptions& options = plan.options;
  const RgbdPicture& source = panorama.rgbd;
  const Size frame = plan.drawn_size();
  const float near_m = 1 / near_inverse_depth(source);
  const FrameState first = plan.path.at(0, 0);

  // Those who stand far off move farther, and would soon use up the reach.
  const float strides = budget_move_m(viewing_distance_m(options)) / budget_move_m(0);

  auto drawable = std::make_unique<WindowPanoramaDrawable>();
  drawable->picture = source.picture;
  drawable->placed = {.viewing_distance_m = viewing_distance_m(options),
                      .fov_deg = options.panorama.fov_deg,
                      .strength = options.window.strength.value_or(
                          near_m / std::clamp(near_m, least_near_m, most_near_m) / strides)};
  // Without a known screen there is no true angle.
  drawable->fits_fov_to_frame = !options.panorama.fov_deg && !plan.screen_m;
  drawable->depth = {
      .range = shown_depth(panorama, options),
      .focus = options.focus_m ? 1 / *options.focus_m : subject_inverse_depth(source, first.viewer.look)};

  const bool for_any_eye = plan.path.extremes.empty();
  const std::vector at_rest{
      seen_by({.screen_m = first.viewer.screen_m, .head_m = {0, 0, viewing_distance_m(options)}},
              {0, 0, viewing_distance_m(options)}, 0)};
  std::vector<Camera> cameras;
  for (const FrameState& state : for_any_eye ? at_rest : plan.path.extremes)
    cameras.push_back(drawable->camera_inside(state, frame));
  SphereDemand demand = demand_of(cameras, frame, panorama.depth);
  if (for_any_eye) {
    demand.reach_m = std::min(comfortable_parallax_rad * near_m,
                              seated_reach_m * std::max(1.0f, drawable->placed.strength));
    demand.seen.clear();
    drawable->placed.reach_m = demand.reach_m;
  } else {
    ORIEL_CHECK(check_reach(demand.reach_m, 1 / near_m, monitor));
  }

  const float own_px_per_rad =
      grid_of(eye_of(source.picture, 0).region.size(), *source.picture.part).px_per_rad.x;
  const auto side_px = static_cast<float>(std::max(frame.width, frame.height));
  const int sharpest_px = 1 + static_cast<int>(std::min(side_px * own_px_per_rad / demand.px_per_rad, 1e6f));
  drawable->sharpest_frame = {.width = sharpest_px, .height = sharpest_px};
  // A live window can be switched to stereo at any moment.
  const bool has_both =
      for_any_eye ? source.picture.eyes != EyeLayout::mono : keeps_own_eyes(source.picture, plan.layout);
  for (int eye = 0; eye < (has_both ? 2 : 1); ++eye) {
    ORIEL_TRY(drawable->eyes.emplace_back(),
              panorama.load_eye(source, eye, demand, layer_options(options, plan.pixels), panorama.models,
                                context, monitor));
  }
  return drawable;
}

}  // namespace

Result<> PanoramaSource::plan(ScenePlan& plan, const Context& context, const Monitor& monitor) const {
  if (is_in_window(info, plan.options)) return Impl::plan(plan, context, monitor);
  return plan_panorama(plan, panorama.rgbd, panorama.depth.farthest);
}

Result<std::unique_ptr<Drawable>> PanoramaSource::prepare(const ScenePlan& plan, const Context& context,
                                                          const Monitor& monitor) const {
  if (plan.in_window) return prepare_in_window(panorama, plan, context, monitor);
  const SceneOptions& options = plan.options;
  auto drawable = std::make_unique<PanoramaDrawable>();
  drawable->depth = shown_depth(panorama, options);
  if (plan.vr180) {
    ORIEL_TRY(drawable->vr180_context, render_context(context, options.backend));
  }
  const int eye_count = keeps_own_eyes(panorama.rgbd.picture, plan.layout) ? 2 : 1;
  for (int eye = 0; eye < eye_count; ++eye) {
    std::vector<Camera> cameras;
    for (const FrameState& state : plan.path.extremes)
      if (eye_count == 1 || (state.side > 0) == (eye == 1)) cameras.push_back(state.camera);
    const SphereDemand demand = demand_of(cameras, plan.drawn_size(), panorama.depth);
    // A preset keeps within reach by itself.
    if (eye == 0 && (options.eye_m || options.layout.baseline_m || !options.keys.empty()))
      ORIEL_CHECK(check_reach(demand.reach_m, near_inverse_depth(panorama.rgbd), monitor));
    ORIEL_TRY(drawable->eyes.emplace_back(),
              panorama.load_eye(panorama.rgbd, eye, demand, layer_options(options, plan.pixels),
                                panorama.models, context, monitor));
  }
  return drawable;
}

Result<PixelFormat> PanoramaSource::own_pixels() const { return pixel_format_of(panorama.rgbd.picture); }

Source panorama_source(RgbdPicture rgbd, const NetworkStore& models, std::vector<Path> files) {
  const SourceInfo info{.name = utf8(files.front()),
                        .kind = "panorama",
                        .traits = {.depth_map = true, .sphere = true, .layers = true},
                        .size = rgbd.size,
                        .fov_deg = rgbd.fov_deg,
                        .first_look = first_look(rgbd.picture),
                        .files = std::move(files)};
  const InverseDepthRange depth = depth_range_of(rgbd.inverse_depth);
  return Source(std::make_shared<PanoramaSource>(info, PanoramaData{std::move(rgbd), depth, models}));
}

}  // namespace oriel
