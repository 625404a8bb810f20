#include <algorithm>
#include <array>
#include <memory>

#include "core/formatted.hpp"
#include "pipeline/panorama_input.hpp"
#include "pipeline/panorama_layers.hpp"
#include "pipeline/take.hpp"
#include "scene/sphere_sampling.hpp"
#include "view/sphere_reach.hpp"
#include "view/sphere_shot.hpp"
#include "view/sphere_window.hpp"

namespace oriel {
namespace {

constexpr float usual_eyes_apart_m = 0.063f;

bool shows_whole_sphere(const RenderJob& job) { return job.panorama.view == Projection::equirect; }

/// Refuses what would break the seam, or would not be a sphere to a player.
Result<> check_whole_sphere(const RenderJob& job) {
  const auto bends_frame = [&](double time_s) {
    const Effects effects = job.keys.effects_at(time_s, job.effects);
    return effects.vignette != 0 || effects.distortion != 0 || effects.fringes != 0;
  };
  const auto has_keys = [&](const char* channel) { return job.keys.curves.contains(channel); };
  for (const auto& [asked, name] : std::initializer_list<std::pair<bool, const char*>>{
           {job.in_window, "a window (--screen, --strength or a trace)"},
           {job.panorama.fov_deg.has_value(), "--view-fov"},
           {job.layout.aspect.has_value(), "--aspect"},
           {job.layout.arrangement == Arrangement::quilt, "--quilt"},
           {job.layout.arrangement == Arrangement::cross_eye, "--stereo cross-eye"},
           {std::ranges::any_of(job.keys.telling_times_s(), bends_frame),
            "--vignette, --distortion or --fringes"},
           {std::ranges::any_of(std::array{"zoom", "pan_x", "pan_y"}, has_keys),
            "a key for zoom, pan_x or pan_y"}})
    if (asked)
      return fail(Errc::bad_option, "{} has no meaning on a whole sphere; leave out that or --view equirect",
                  name);
  return {};
}

Result<> check_panorama_job(const RenderJob& job, const Monitor& monitor) {
  if (has_depth_effects(job) || job.layout.arrangement == Arrangement::colour_and_depth)
    return fail(Errc::bad_option,
                "{}: is a panorama, and --defocus, --fog and --rgbd are for photos; leave them out",
                utf8(job.input));
  for (const auto& [asked, name] : std::initializer_list<std::pair<bool, const char*>>{
           {job.photo.zoom.has_value(), "--zoom"}, {job.source.fov_deg.has_value(), "--fov"}})
    if (asked)
      monitor.warn(formatted("{} has no effect on a panorama; --view-fov sets the view's angle", name));
  for (const auto& [asked, name] : std::initializer_list<std::pair<bool, const char*>>{
           {job.photo.focus_at.has_value(), "--focus-at"}, {job.crop_at.has_value(), "--crop-at"}})
    if (asked) monitor.warn(formatted("{} has no effect on a panorama; --look turns the view", name));
  if (job.debug_layers)
    monitor.warn("--debug has no effect on a panorama; --show-holes shows what was filled in");
  if (job.layout.contain)
    return fail(Errc::bad_option, "{}: is a panorama, which fills any frame; leave out --fit and --ground",
                utf8(job.input));
  if (job.in_window && job.panorama.sweep_deg)
    return fail(Errc::bad_option, "--sweep has no meaning in a window, which stands still; --look turns it");
  return shows_whole_sphere(job) ? check_whole_sphere(job) : Result<>();
}

/// Whether the output is a pair whose eyes each have a picture of their own in the input.
bool keeps_own_eyes(const Picture& picture, const Layout& layout) {
  return picture.eyes != EyeLayout::mono && layout.tiles.size() == 2;
}

Result<Layout> panorama_layout(RenderJob job, const Picture& picture) {
  if (!shows_whole_sphere(job))
    return layout_of(job, {.width = 1920, .height = job.layout.aspect ? 1920 : 1080});

  // A player shows only a quarter of the width at a time, so a video may be longer than other videos are.
  const float most_px = is_clip(job) ? 3840 : 16'384;
  const float own_px = extent_of(eye_of(picture, 0).region.size()).x * 360 / picture.part->width_deg;
  const int height = 2 * std::max(1, static_cast<int>(std::lround(std::min(own_px, most_px) / 4)));
  const Size natural{.width = 2 * height, .height = height};
  if (picture.eyes != EyeLayout::mono && job.layout.arrangement == Arrangement::single &&
      !job.panorama.mono) {
    // No pair was asked for, so a size that was given is that of the whole frame.
    const bool stacked = picture.eyes == EyeLayout::over_under;
    using enum Arrangement;
    job.layout.arrangement = stacked ? over_under : side_by_side;
    if (job.size) job.size = eye_area(*job.size, picture.eyes, 0).size();
    if (job.size && job.size->area() == 0)
      return fail(Errc::bad_option, "--size is too small to hold two eyes; give a larger one, or --mono");
  }
  job.size = job.size.value_or(natural);
  return layout_of(job, natural);
}

EyeLayout eyes_of(const Layout& layout) {
  const Rect last = layout.tiles.back().area;
  return last.y > 0 ? EyeLayout::over_under : last.x > 0 ? EyeLayout::side_by_side : EyeLayout::mono;
}

/// Unasked, a clip glances to each side while it sways.
float turn_of(const RenderJob& job, const SpherePart& part) {
  constexpr float glance_deg = 40;
  const bool glances = !job.motion && motion_of(job) && !shows_whole_sphere(job);
  return job.panorama.sweep_deg.value_or(glances ? std::min(glance_deg, part.width_deg / 6) : 0);
}

RigWidth rig_for_panorama(const RenderJob& job, const Picture& picture, const Layout& layout) {
  // A headset shows a sphere at its true size, and a screen does not.
  if (!shows_whole_sphere(job) && !keeps_own_eyes(picture, layout)) return rig_for_photo(job.layout);
  return {.metres = job.layout.baseline_m.value_or(job.layout.stereo_depth * usual_eyes_apart_m)};
}

SphereShot plan_sphere_shot(const RenderJob& job, const Source& source, const Layout& layout) {
  const SpherePart part = *source.picture.part;
  const bool whole = shows_whole_sphere(job);
  const float turn_deg = turn_of(job, part);
  const Look look = job.look.value_or(whole ? Look{} : first_look(source.picture));
  const float near = near_inverse_depth(source);
  // A turn that was asked for may leave the picture, and is not made up for by a narrower view.
  const float glance_deg = job.panorama.sweep_deg ? 0 : turn_deg / 2;
  SphereShot shot{
      .rest = {.eye_m = job.eye_m.value_or(vec3(0)),
               .look = look,
               .projection = job.panorama.view,
               .fov_deg = job.panorama.fov_deg.value_or(
                   first_fov_deg(extent_of(layout.picture), source.picture, glance_deg))},
      .frame = layout.picture,
      .keys = job.keys,
      .motion = motion_of(job),
      .turn_deg = turn_deg,
      .turn_style = job.style,
      .depth = {.farthest = std::min(near, depth_range_of(source.inverse_depth).farthest), .nearest = near},
      .inverse_focus = job.photo.focus_m ? 1 / *job.photo.focus_m : subject_inverse_depth(source, look),
      .rig = rig_for_panorama(job, source.picture, layout)};
  const bool loops = shot.motion ? is_loop(*shot.motion) : job.style.loop.value_or(true);
  shot.turn_style.loop = loops;
  shot.duration_s =
      asked_duration_s(job).value_or(std::max(default_duration_s, easy_turn_s(turn_deg, loops)));
  if (shot.motion) shot.motion->duration_s = static_cast<float>(shot.duration_s);
  // Going round on an arm gives a steady parallax, which swaying would not.
  if (shot.motion && !job.motion && !job.style.amplitude && is_whole_turn(turn_deg)) {
    shot.motion.reset();
    shot.arm = job.intensity;
  }
  return shot;
}

/// The moments that show between them all that the job will see.
std::vector<double> telling_phases(const RenderJob& job, const SphereShot& shot) {
  // A shutter that stays open sees a little before and after.
  const double frame = 1 / (shot.duration_s * job.video.fps);
  const double still = job.time_s.value_or(0) / shot.duration_s;
  if (!is_clip(job)) return {still - frame, still, still + frame};
  std::vector<double> phases;
  for (const Viewing& sample : viewings_of(shot.keys, shot.motion, shot.duration_s, /*wide=*/false))
    phases.push_back(sample.phase);
  const int steps = static_cast<int>(std::abs(shot.turn_deg) / 2);
  for (int step = 1; step <= steps; ++step) phases.push_back(static_cast<double>(step) / steps);
  return phases;
}

}  // namespace

Result<Take> panorama_take(const RenderJob& job, const Monitor& monitor) {
  ORIEL_CHECK(check_panorama_job(job, monitor));
  if (job.in_window) return window_take(job, monitor);
  const auto source = std::make_shared<Source>();
  ORIEL_TRY(*source, open_photo_of(job, monitor));
  ORIEL_TRY(const Layout layout, panorama_layout(job, source->picture));
  const SphereShot shot = plan_sphere_shot(job, *source, layout);
  const bool own_eyes = keeps_own_eyes(source->picture, layout);
  const auto eye_for = [own_eyes](float side) { return own_eyes && side > 0 ? 1 : 0; };
  const auto view_at = [own_eyes, shot](double phase, float side) {
    SphereView view = shot.view(phase, side);
    // Each half was taken from its eye's place already.
    if (own_eyes) view.eye_offset_m -= side * usual_eyes_apart_m;
    return view;
  };

  const auto prepare = [=, &job, &monitor]() -> Result<DrawPhase> {
    ORIEL_TRY(const Processor processor, open_processor(job.backend));
    const Size drawn = supersampled(layout.picture, job.effects.supersample);
    std::array<DrawSphere, 2> draws;
    for (int eye = 0; eye <= eye_for(1); ++eye) {
      std::vector<SphereView> views;
      for (const double phase : telling_phases(job, shot))
        for (const float side : {layout.tiles.front().side, layout.tiles.back().side})
          if (eye_for(side) == eye) views.push_back(view_at(phase, side));
      const SphereDemand demand = demand_of(views, drawn, depth_range_of(source->inverse_depth));
      if (eye == 0 && (job.eye_m || job.layout.baseline_m || !job.keys.curves.empty()))
        ORIEL_CHECK(check_reach(demand.reach_m, shot.depth.nearest, monitor));
      ORIEL_TRY(draws.at(eye),
                load_panorama(*source, eye, demand, job.photo.layers, processor, job.source.models, monitor));
    }
    return filmed(job, layout, shot.duration_s, Film(processor.device),
                  [=](double phase, float side, ImageView<Rgba8> picture) {
                    return draws.at(eye_for(side))(view_at(phase, side), picture);
                  });
  };
  return Take{.frame = layout.frame,
              .duration_s = shot.duration_s,
              .moves = shot.motion || shot.turn_deg != 0 || job.keys.end_s() > 0,
              .prepare = prepare,
              .sphere = shows_whole_sphere(job) ? std::optional(eyes_of(layout)) : std::nullopt};
}

}  // namespace oriel
