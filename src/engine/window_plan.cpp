#include "engine/window_plan.hpp"

#include <algorithm>
#include <cmath>

#include "engine/movement.hpp"
#include "view/composition.hpp"
#include "view/window_photo.hpp"

namespace oriel {
namespace {

constexpr Size full_hd{.width = 1920, .height = 1080};

/// A usual monitor in the picture's shape.
vec2 usual_glass_m(Size picture) {
  const vec2 px = extent_of(picture);
  return px * usual_screen_side_m / std::max(px.x, px.y);
}

/// The frame and the glass each take their shape from the other, or else from the source.
Result<> fit_glass(ScenePlan& plan, const Monitor& monitor) {
  constexpr float widest_screen_in_distances = 20;
  const SceneOptions& options = plan.options;
  const std::optional<vec2> asked_m = vector_of(
      options.window.screen_m.or_else([&] { return options.window.saved.value_or(SavedGlass()).screen_m; }));
  const Size natural = asked_m && !plan.source.traits.flat ? size_in_shape(*asked_m, full_hd.width)
                                                           : natural_size(plan.source);

  // The glass that keyframes bring gives way to a shape that is asked for now.
  const bool has_shape =
      options.size || options.layout.aspect || options.layout.arrangement == Arrangement::quilt;
  const bool gives_way = has_shape && !options.window.screen_m && !options.layout.contain;
  Size fitting = natural;
  if (asked_m && !gives_way) {
    const vec2 fitting_px = extent_of(natural) * crop_size(natural, *asked_m).covering;
    fitting = size_in_shape(*asked_m, static_cast<int>(std::lround(std::max(fitting_px.x, fitting_px.y))));
  }
  ORIEL_TRY(plan.layout, layout_of(plan, fitting));

  const vec2 px = extent_of(plan.layout.picture);
  vec2 screen_m = asked_m.value_or(usual_glass_m(plan.layout.picture));
  const bool differs = differ_in_shape(px, screen_m);
  if (differs && gives_way)
    screen_m = reshaped_glass(screen_m, natural, plan.layout.picture);
  else if (differs && has_shape)
    monitor.warn("the frame and --screen differ in shape, so the picture is stretched except on that screen");
  const float distance_m = options.eye_m ? options.eye_m->z : viewing_distance_m(options);
  if (std::max(screen_m.x, screen_m.y) > widest_screen_in_distances * distance_m)
    monitor.warn("the screen is huge for an eye so near; --screen is in metres, as in 0.53x0.3");
  plan.screen_m = screen_m;
  return {};
}

/// A whole number of the scene's own loops, so that the clip loops too.
double usual_duration_s(double loop_s) {
  constexpr double longest_loop_s = 30;
  if (loop_s <= 0 || loop_s > longest_loop_s) return default_duration_s;
  return std::max(1.0, std::round(default_duration_s / loop_s)) * loop_s;
}

Result<CameraPath> head_path(const ScenePlan& plan, vec2 screen_m, double loop_s) {
  constexpr float widest_rig_in_distances =
      4;  // Past this each eye would look along the glass, not through it.
  const SceneOptions& options = plan.options;
  const Movement movement = movement_of(plan, usual_duration_s(loop_s));
  const vec3 rest_m = vector_of(options.eye_m.value_or(Vec3{.z = viewing_distance_m(options)}));
  const float distance_m = movement.keys.eye_at(0, rest_m).z;
  const float rig_m = rig_for_viewer_m(options.layout, distance_m);
  if (options.layout.baseline_m && rig_m > widest_rig_in_distances * distance_m)
    return fail(Errc::bad_option,
                "eyes {:g} m apart cannot both look through a window {:g} m away; --baseline is in metres, "
                "as in 0.063",
                rig_m, distance_m);

  const Viewer at_rest{.screen_m = screen_m, .look = options.look.value_or(plan.source.first_look)};
  const auto at = [=, trace = options.window.trace](double time_s, float side) {
    Viewer viewer = at_rest;
    viewer.head_m = trace ? vector_of(trace->eye_at(time_s)) : movement.keys.eye_at(time_s, rest_m);
    if (movement.motion) viewer.head_m = eye_at(*movement.motion, time_s / movement.period_s, viewer.head_m);
    FrameState state = seen_by(viewer, viewer.head_m + vec3(side * rig_m, 0, 0), time_s);
    state.side = side;
    return state;
  };
  // A recorded head may go anywhere, and is eased as it was when live.
  CameraPath path =
      movement.path(at, options.window.trace ? std::vector<PathSample>() : movement.samples(rig_m > 0));
  path.moves |= options.window.trace.has_value();
  return path;
}

}  // namespace

Size natural_size(const SourceInfo& source) { return source.traits.flat ? source.size : full_hd; }

Result<> plan_window(ScenePlan& plan, double loop_s, const Monitor& monitor) {
  plan.in_window = true;
  ORIEL_CHECK(fit_glass(plan, monitor));
  ORIEL_TRY(plan.path, head_path(plan, *plan.screen_m, loop_s));
  return {};
}

Result<ScenePlan> plan_live_window(const Source& source, const SceneOptions& options) {
  ScenePlan plan{.source = source.impl().info,
                 .options = options,
                 .in_window = true,
                 .screen_m = vector_of(options.window.screen_m)};
  // Nothing moves unless it was asked to, and a live frame has no time before and after it to blur.
  plan.options.still = true;
  plan.options.effects.motion_blur = 0;
  plan.options.keys.erase("motion_blur");
  ORIEL_TRY(plan.layout, layout_of(plan, natural_size(plan.source)));
  ORIEL_TRY(plan.path, head_path(plan, plan.screen_m.value_or(usual_glass_m(plan.layout.picture)), 0));
  plan.path.extremes.clear();
  return plan;
}

}  // namespace oriel
