#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "pipeline/panorama_stage.hpp"
#include "pipeline/take.hpp"
#include "view/composition.hpp"

namespace oriel {
namespace {

/// The screen and the frame that covers it.
struct Glass {
  vec2 screen_m;
  Layout layout;
};

bool differ_in_shape(vec2 a, vec2 b) { return std::abs(std::log(a.x / a.y * b.y / b.x)) > 0.02f; }

std::optional<vec2> screen_of(const RenderJob& job) {
  return job.screen_m || !job.keys.window ? job.screen_m : job.keys.window->screen_m;
}

/// Each takes its shape from the other, or else from `natural`, which also says how many pixels are worth
/// having.
Result<Glass> glass_for(const RenderJob& job, Size natural, const Monitor& monitor) {
  const std::optional<vec2> asked_m = screen_of(job);
  // The screen that keyframes bring gives way to a shape that is asked for now.
  const bool has_shape = job.size || job.layout.aspect || job.layout.arrangement == Arrangement::quilt;
  const bool gives_way = has_shape && !job.screen_m && !job.layout.contain;
  Size fitting = natural;
  if (asked_m && !gives_way) {
    const vec2 fitting_px = extent_of(natural) * crop_size(natural, *asked_m).covering;
    fitting = size_in_shape(*asked_m, static_cast<int>(std::lround(std::max(fitting_px.x, fitting_px.y))));
  }
  ORIEL_TRY(Layout layout, layout_of(job, fitting));
  const vec2 px = extent_of(layout.picture);
  vec2 screen_m = asked_m.value_or(px * usual_screen_side_m / std::max(px.x, px.y));

  const bool differs = differ_in_shape(px, screen_m);
  if (differs && gives_way)
    screen_m = reshaped_glass(screen_m, natural, layout.picture);
  else if (differs && has_shape)
    monitor.warn("the frame and --screen differ in shape, so the picture is stretched except on that screen");
  if (std::max(screen_m.x, screen_m.y) > 20 * (job.eye_m ? job.eye_m->z : job.photo.viewing_distance_m))
    monitor.warn("the screen is huge for an eye so near; --screen is in metres, as in 0.53x0.3");
  return Glass{.screen_m = screen_m, .layout = std::move(layout)};
}

/// A whole number of the scene's own loops, so that the clip loops too.
double duration_of(const RenderJob& job, double loop_s) {
  constexpr double longest_loop_s = 30;
  const bool fits_loops = loop_s > 0 && loop_s <= longest_loop_s;
  return asked_duration_s(job).value_or(
      fits_loops ? std::max(1.0, std::round(default_duration_s / loop_s)) * loop_s : default_duration_s);
}

/// Where the viewer is during a take. The job must outlive it.
class Course {
 public:
  Course(const RenderJob& job, vec2 screen_m, double loop_s)
      : job_(&job),
        motion_(job.path ? std::nullopt : motion_of(job)),
        rest_m_(job.eye_m.value_or(vec3(0, 0, job.photo.viewing_distance_m))),
        screen_m_(screen_m),
        duration_s_(duration_of(job, loop_s)),
        rig_m_(rig_for_viewer_m(job.layout, job.keys.eye_at(0, rest_m_).z)) {}

  [[nodiscard]] bool moves() const { return job_->path || motion_ || job_->keys.end_s() > 0; }
  [[nodiscard]] double duration_s() const { return duration_s_; }

  /// `side` is that of a `Tile`, and `frames` a `shutter_offset`.
  [[nodiscard]] Moment at(double phase, float side, float frames = 0) const {
    phase += frames / (duration_s_ * job_->video.fps);
    const double time_s = phase * duration_s_;
    vec3 viewer_m = job_->path ? job_->path->eye_at(time_s) : job_->keys.eye_at(time_s, rest_m_);
    if (motion_) viewer_m = eye_at(*motion_, static_cast<float>(phase), viewer_m);
    return {.view = {.screen_m = screen_m_, .eye_m = viewer_m + vec3(side * rig_m_, 0, 0)},
            .time_s = time_s,
            .viewer_m = viewer_m};
  }

  /// None for a recorded head, which is eased as it was when live.
  [[nodiscard]] std::vector<vec3> exact_eyes() const {
    if (job_->path) return {};
    std::vector<vec3> eyes_m;
    for (const Viewing& sample : viewings_of(job_->keys, motion_, duration_s_, rig_m_ > 0))
      eyes_m.push_back(at(sample.phase, sample.side).view.eye_m);
    return eyes_m;
  }

 private:
  const RenderJob* job_;
  std::optional<MotionOptions> motion_;
  vec3 rest_m_;
  vec2 screen_m_;
  double duration_s_;
  float rig_m_;
};

/// Any stage, with the effects that need no depth.
DrawPhase filmed(const RenderJob& job, const Layout& layout, const Course& course,
                 std::shared_ptr<Stage> stage, Film film) {
  return filmed(job, layout, course.duration_s(), std::move(film),
                [course, shown = std::move(stage)](double phase, float side, ImageView<Rgba8> picture) {
                  return shown->draw(course.at(phase, side), picture);
                });
}

/// For what has no shape of its own.
Size natural_glass_px(const RenderJob& job) {
  const std::optional<vec2> screen_m = screen_of(job);
  return screen_m ? size_in_shape(*screen_m, 1920) : Size{.width = 1920, .height = 1080};
}

Result<Take> model_take(const RenderJob& job, const Monitor& monitor) {
  ORIEL_TRY(const Glass glass, glass_for(job, natural_glass_px(job), monitor));
  ORIEL_TRY(const Processor processor, open_processor(job.backend));
  ORIEL_TRY(ModelStage model, open_model_stage(job.input, job.model, processor, monitor));

  const Course course(job, glass.screen_m, model.loop_s);
  const DrawPhase draw = filmed(job, glass.layout, course, std::move(model.stage), Film(processor.device));
  return Take{.frame = glass.layout.frame,
              .duration_s = course.duration_s(),
              .moves = course.moves() || model.loop_s > 0 || model.watches,
              .prepare = [draw] { return Result<DrawPhase>(draw); }};
}

Result<Take> photo_take(const RenderJob& job, const Monitor& monitor) {
  const auto source = std::make_shared<Source>();
  ORIEL_TRY(*source, open_photo_of(job, monitor));
  ORIEL_TRY(const Glass glass, glass_for(job, source->size, monitor));
  const Course course(job, glass.screen_m, 0);

  const auto prepare = [=, &job, &monitor]() -> Result<DrawPhase> {
    Audience audience{.frame = supersampled(glass.layout.picture, job.effects.supersample),
                      .screen_m = glass.screen_m,
                      .eyes_m = course.exact_eyes(),
                      .crop_at = job.crop_at};
    // The crop that was saved with keyframes suits only the shape that it was saved in.
    const KeyedWindow saved = job.keys.window.value_or(KeyedWindow());
    if (saved.screen_m && differ_in_shape(*saved.screen_m, glass.screen_m))
      audience.keeps_subject = true;
    else if (!job.crop_at)
      audience.crop_at = saved.crop_at;
    ORIEL_TRY(const std::shared_ptr<PhotoStage> stage,
              PhotoStage::open(*source, audience, job.photo, job.backend, job.source.models, monitor));
    ORIEL_CHECK(write_debug_pictures(job, stage->scene(), monitor));
    if (job.model.gaze.is_asked_for()) ORIEL_CHECK(stage->follow_with_eyes(*source, job.model.gaze, monitor));
    if (stage->watches()) return filmed(job, glass.layout, course, stage, Film());
    return composed(glass.layout, [stage, course, &job](double phase, const Tile& tile,
                                                        ImageView<Rgba8> target) {
      const auto moment_at = [&](float frames) { return course.at(phase, tile.side, frames); };
      if (tile.depth) return stage->draw_depth(moment_at(0), target);
      return stage->expose(moment_at, job.keys.effects_at(phase * course.duration_s(), job.effects), target);
    });
  };
  return Take{.frame = glass.layout.frame,
              .duration_s = course.duration_s(),
              .moves = course.moves(),
              .prepare = prepare};
}

Result<Take> sphere_take(const RenderJob& job, const Monitor& monitor) {
  const auto source = std::make_shared<Source>();
  ORIEL_TRY(*source, open_photo_of(job, monitor));
  ORIEL_TRY(const Glass glass, glass_for(job, natural_glass_px(job), monitor));
  const Course course(job, glass.screen_m, 0);

  const auto prepare = [=, &job, &monitor]() -> Result<DrawPhase> {
    const Audience audience{.frame = supersampled(glass.layout.picture, job.effects.supersample),
                            .screen_m = glass.screen_m,
                            .eyes_m = course.exact_eyes()};
    PanoramaOptions panorama = job.panorama;
    panorama.look = job.look;
    ORIEL_TRY(std::shared_ptr<Stage> stage, PanoramaStage::open(*source, audience, job.photo, panorama,
                                                                job.backend, job.source.models, monitor));
    return filmed(job, glass.layout, course, std::move(stage), Film());
  };
  return Take{.frame = glass.layout.frame,
              .duration_s = course.duration_s(),
              .moves = course.moves(),
              .prepare = prepare};
}

}  // namespace

Result<Take> window_take(const RenderJob& job, const Monitor& monitor) {
  constexpr float nearest_eye_m = 0.001f;
  const bool is_sphere = shows_panorama(job);
  if (job.look && !is_sphere)
    return fail(Errc::bad_option, "--look has no meaning in a window, where the eye alone sets the view");
  if (job.eye_m && job.eye_m->z < nearest_eye_m)
    return fail(
        Errc::bad_option,
        "in a window --eye counts from the screen's centre, so its z must be above 0, as in 0.1,0,0.55");
  if ((is_model_name(job.input) || job.model.gaze.is_asked_for()) &&
      (has_depth_effects(job) || job.layout.arrangement == Arrangement::colour_and_depth))
    return fail(Errc::bad_option,
                "{}: --defocus, --fog and --rgbd are for photos without --gaze; leave them out",
                utf8(job.input));
  if (job.crop_at && is_model_name(job.input))
    return fail(Errc::bad_option, "--crop-at has no meaning for a model, which is fitted to the window");
  // Each eye would look along the glass, and not through it.
  constexpr float widest_baseline_in_distances = 4;
  const float distance_m = job.keys.eye_at(0, job.eye_m.value_or(vec3(job.photo.viewing_distance_m))).z;
  if (const float rig_m = rig_for_viewer_m(job.layout, distance_m);
      job.layout.baseline_m && distance_m > 0 && rig_m > widest_baseline_in_distances * distance_m)
    return fail(
        Errc::bad_option,
        "eyes {:g} m apart cannot both look through a window {:g} m away; --baseline is in metres, as "
        "in 0.063",
        rig_m, distance_m);
  for (const Channel& channel : keyframe_channels())
    if (!channel.in_window && job.keys.curves.contains(channel.name))
      return fail(Errc::bad_option,
                  "the keyframes' {} has no meaning in a window, where the eye alone sets the view",
                  channel.name);
  if (const auto z = job.keys.curves.find("z"); z != job.keys.curves.end())
    for (const Keyframe& key : z->second)
      if (key.value < nearest_eye_m)
        return fail(
            Errc::bad_option,
            "the key at {:g} s has z = {:g}; in a window z counts from the screen and must be above 0",
            key.time_s, key.value);
  if (is_sphere) return sphere_take(job, monitor);
  return is_model_name(job.input) ? model_take(job, monitor) : photo_take(job, monitor);
}

}  // namespace oriel
