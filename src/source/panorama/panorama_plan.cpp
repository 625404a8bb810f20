#include "source/panorama/panorama_plan.hpp"

#include <algorithm>
#include <cmath>

#include "engine/movement.hpp"
#include "source/depth/sphere_placement.hpp"
#include "source/panorama/panorama_layers.hpp"
#include "view/sphere_shot.hpp"

namespace oriel {
namespace {

bool shows_whole_sphere(const SceneOptions& options) { return options.panorama.view == Projection::equirect; }

Result<Layout> panorama_layout(ScenePlan plan, const Picture& picture) {
  SceneOptions& options = plan.options;
  if (!shows_whole_sphere(options))
    return layout_of(plan, {.width = 1920, .height = options.layout.aspect ? 1920 : 1080});

  // A player shows only a quarter of the width at a time, so a video may be longer than other videos are.
  const float most_px = is_still(plan.source, options) ? 16'384 : 3840;
  const float own_px = extent_of(eye_of(picture, 0).region.size()).x * 360 / picture.part->width_deg;
  const int height = 2 * std::max(1, static_cast<int>(std::lround(std::min(own_px, most_px) / 4)));
  const Size natural{.width = plan.vr180 ? height : 2 * height, .height = height};
  using enum Arrangement;
  if (picture.eyes != EyeLayout::mono && options.layout.arrangement == single && !options.panorama.mono) {
    // No pair was asked for, so a size that was given is that of the whole frame.
    options.layout.arrangement = picture.eyes == EyeLayout::over_under ? over_under : side_by_side;
    if (options.size) options.size = eye_area(*options.size, picture.eyes, 0).size();
    if (options.size && options.size->area() == 0)
      return fail(Errc::bad_option, "--size is too small to hold two eyes; give a larger one, or --mono");
  }
  options.size = options.size.value_or(natural);
  return layout_of(plan, natural);
}

EyeLayout eyes_of(const Layout& layout) {
  const Rect last = layout.tiles.back().area;
  return last.y > 0 ? EyeLayout::over_under : last.x > 0 ? EyeLayout::side_by_side : EyeLayout::mono;
}

/// Unasked, a clip glances to each side while it sways.
float turn_of(const ScenePlan& plan, const SpherePart& part) {
  constexpr float glance_deg = 40;
  const SceneOptions& options = plan.options;
  const bool glances = !options.motion && motion_of(plan.source, options) && !shows_whole_sphere(options);
  return options.panorama.sweep_deg.value_or(glances ? std::min(glance_deg, part.width_deg / 6) : 0);
}

RigWidth rig_for_panorama(const ScenePlan& plan, const Picture& picture) {
  const LayoutOptions& layout = plan.options.layout;
  // A headset shows a sphere at its true size, and a screen does not.
  if (!shows_whole_sphere(plan.options) && !keeps_own_eyes(picture, plan.layout))
    return rig_for_photo(layout);
  return {.metres = layout.baseline_m.value_or(layout.stereo_depth * usual_baseline_m)};
}

/// A sphere is large, so a still is prepared only for its own moment and a little to each side of it.
std::vector<PathSample> panorama_samples(const ScenePlan& plan, const Movement& movement, float turn_deg) {
  constexpr double usual_frame_s = 1 / 30.0;
  constexpr float step_deg = 2;
  std::vector<double> phases;
  if (is_still(plan.source, plan.options)) {
    const double shutter_s = std::max(1.0f, plan.options.effects.motion_blur / 2) * usual_frame_s;
    for (const double offset_s : {-shutter_s, 0.0, shutter_s})
      phases.push_back((plan.options.time_s.value_or(0) + offset_s) / movement.period_s);
  } else {
    for (const PathSample& sample : movement.samples(/*wide=*/false)) phases.push_back(sample.phase);
    const int steps = static_cast<int>(std::abs(turn_deg) / step_deg);
    for (int step = 1; step <= steps; ++step) phases.push_back(static_cast<double>(step) / steps);
  }
  std::vector<PathSample> samples;
  for (const double phase : phases)
    for (const Tile& tile : {plan.layout.tiles.front(), plan.layout.tiles.back()})
      samples.push_back({phase, tile.side});
  return samples;
}

}  // namespace

bool keeps_own_eyes(const Picture& picture, const Layout& layout) {
  return picture.eyes != EyeLayout::mono && layout.tiles.size() == 2 && !layout.tiles.back().depth;
}

Result<> plan_panorama(ScenePlan& plan, const RgbdPicture& source, float farthest) {
  const SceneOptions& options = plan.options;
  const bool whole = shows_whole_sphere(options);
  plan.vr180 = whole && source.picture.part == front_hemisphere;
  ORIEL_TRY(plan.layout, panorama_layout(plan, source.picture));
  if (whole && !shows_depth(options.layout.arrangement)) plan.sphere = eyes_of(plan.layout);

  const float turn_deg = turn_of(plan, *source.picture.part);
  const std::optional<MotionOptions> motion = motion_of(plan.source, options);
  const bool loops = motion ? is_loop(*motion) : options.style.loop.value_or(true);
  Movement movement = movement_of(plan, std::max(default_duration_s, easy_turn_s(turn_deg, loops)));
  // Going round on an arm gives a steady parallax, which swaying would not.
  const bool on_arm = motion && !options.motion && !options.style.amplitude && is_whole_turn(turn_deg);
  if (on_arm) movement.motion.reset();

  const Look look = options.look.value_or(whole ? Look{} : plan.source.first_look);
  const float near = near_inverse_depth(source);
  // A turn that was asked for may leave the picture, and is not made up for by a narrower view.
  const float glance_deg = options.panorama.sweep_deg ? 0 : turn_deg / 2;
  SphereShot shot{
      .rest = {.eye_m = vector_of(options.eye_m.value_or(Vec3())),
               .look = look,
               .projection = options.panorama.view,
               .fov_deg = options.panorama.fov_deg.value_or(
                   first_fov_deg(extent_of(plan.layout.picture), source.picture, glance_deg))},
      .frame = plan.layout.picture,
      .keys = movement.keys,
      .duration_s = movement.period_s,
      .motion = movement.motion,
      .turn_deg = turn_deg,
      .turn_style = options.style,
      .arm = on_arm ? options.intensity : 0,
      .depth = {.farthest = std::min(near, farthest), .nearest = near},
      .inverse_focus = options.focus_m ? 1 / *options.focus_m : subject_inverse_depth(source, look),
      .rig = rig_for_panorama(plan, source.picture)};
  shot.turn_style.loop = loops;

  // Each half of a stereo panorama was taken from its eye's place already.
  const float taken_apart_m = keeps_own_eyes(source.picture, plan.layout) ? usual_baseline_m : 0;
  const auto at = [shot, taken_apart_m](double time_s, float side) {
    FrameState state{.camera = shot.view(time_s / shot.duration_s, side), .time_s = time_s, .side = side};
    state.camera.eye_offset_m -= side * taken_apart_m;
    return state;
  };
  plan.path = movement.path(at, panorama_samples(plan, movement, turn_deg));
  plan.path.moves |= turn_deg != 0;
  return {};
}

}  // namespace oriel
