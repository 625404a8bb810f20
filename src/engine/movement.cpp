#include "engine/movement.hpp"

#include <algorithm>
#include <cmath>

#include "core/arguments.hpp"

namespace oriel {
namespace {

/// A loop repeats past its end, where a one-way move stands still.
bool repeats(const MotionOptions& motion) {
  return eye_at(motion, 1.25, vec3(1)) != eye_at(motion, 1.5, vec3(1));
}

}  // namespace

bool is_still(const SourceInfo& source, const SceneOptions& options) {
  const bool is_fixed =
      options.eye_m && !options.motion && options.keys.empty() && !options.panorama.sweep_deg;
  return options.still.value_or(options.time_s || (is_fixed && !source.timeline));
}

bool is_in_window(const SourceInfo& source, const SceneOptions& options) {
  const WindowOptions& window = options.window;
  return source.traits.placed || window.screen_m || window.viewing_distance_m || window.strength ||
         window.trace || window.saved || (source.traits.eyes && options.gaze.is_asked_for());
}

std::optional<MotionOptions> motion_of(const SourceInfo& source, const SceneOptions& options) {
  // Only a moment of a clip has any motion to blur.
  const bool from_clip = !is_still(source, options) || options.time_s || options.effects.motion_blur > 0;
  // Those who ask for two eyes want a video as it was shot.
  const bool as_shot =
      source.timeline && options.layout.arrangement != Arrangement::single && !is_in_window(source, options);
  const bool sways = from_clip && !as_shot && !options.eye_m && options.keys.empty();
  if (options.window.trace || (!options.motion && !sways)) return std::nullopt;
  return MotionOptions{.motion = options.motion.value_or(Motion::sway),
                       .intensity = options.intensity,
                       .style = options.style};
}

Keyframes keyframes_of(const SceneOptions& options) {
  const Keyframes keys{.curves = options.keys};
  return options.style.reverse ? keys.reversed() : keys;
}

CameraPath Movement::path(std::function<FrameState(double time_s, float side)> at,
                          const std::vector<PathSample>& samples) const {
  CameraPath made{.at = std::move(at),
                  .duration_s = duration_s,
                  .moves = motion || keys.end_s() > 0,
                  .shows_end = shows_end};
  for (const PathSample& sample : samples)
    made.extremes.push_back(made.at(sample.phase * period_s, sample.side));
  return made;
}

Movement movement_of(const ScenePlan& plan, double usual_s) {
  constexpr double shortest_s = 1e-3;  // A trace may have one row.
  const SceneOptions& options = plan.options;
  Movement movement{
      .keys = keyframes_of(options), .motion = motion_of(plan.source, options), .duration_s = usual_s};
  const bool is_keyed = movement.keys.end_s() > 0;
  if (plan.source.timeline) {
    movement.duration_s = std::min(options.duration_s.value_or(INFINITY), plan.source.timeline->duration_s);
  } else if (options.duration_s) {
    movement.duration_s = *options.duration_s;
  } else if (options.window.trace || is_keyed) {
    movement.duration_s =
        options.window.trace ? std::max(options.window.trace->duration_s, shortest_s) : movement.keys.end_s();
    movement.shows_end = !movement.keys.closes();
  }

  movement.period_s = movement.duration_s;
  if (!movement.motion) return movement;
  if (plan.source.timeline && !is_keyed && !options.panorama.sweep_deg && repeats(*movement.motion))
    movement.period_s /= std::max(1.0, std::round(movement.duration_s / default_duration_s));
  movement.motion->duration_s = static_cast<float>(movement.period_s);
  return movement;
}

Result<Layout> layout_of(const ScenePlan& plan, Size natural) {
  const SceneOptions& options = plan.options;
  ORIEL_TRY(Layout layout,
            plan_layout(options.layout, options.size, natural, !is_still(plan.source, options)));
  ORIEL_CHECK(check_frame_size(layout.frame));
  ORIEL_CHECK(check_frame_size(layout.view));
  return layout;
}

}  // namespace oriel
