#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "pipeline/take.hpp"

namespace oriel {
namespace {

/// The screen and the frame that covers it.
struct Glass {
  vec2 screen_m;
  Size frame;
};

/// Each takes its shape from the other, or else from `natural`, which also says how many pixels are worth
/// having.
Result<Glass> glass_for(const RenderJob& job, Size natural, const Monitor& monitor) {
  if (job.screen_m) {
    const vec2 px_per_m = extent_of(natural) / *job.screen_m;
    const vec2 fitting_px = *job.screen_m * std::min(px_per_m.x, px_per_m.y);
    natural =
        size_in_shape(*job.screen_m, static_cast<int>(std::lround(std::max(fitting_px.x, fitting_px.y))));
  }
  const Size frame = job.size.value_or(default_frame(natural, is_clip(job)));
  ORIEL_CHECK(check_frame(frame, job.output));
  const vec2 px = extent_of(frame);
  const vec2 screen_m = job.screen_m.value_or(px * usual_screen_side_m / std::max(px.x, px.y));

  if (job.size && std::abs(std::log(px.x / px.y * screen_m.y / screen_m.x)) > 0.02f)
    monitor.warn("--size and --screen differ in shape, so the picture is stretched except on that screen");
  if (std::max(screen_m.x, screen_m.y) > 20 * (job.eye_m ? job.eye_m->z : job.photo.viewing_distance_m))
    monitor.warn("the screen is huge for an eye so near; --screen is in metres, as in 0.53x0.3");
  return Glass{.screen_m = screen_m, .frame = frame};
}

/// Where the viewer is during a take.
class Course {
 public:
  explicit Course(const RenderJob& job)
      : path_(job.path),
        motion_(job.path ? std::nullopt : motion_of(job)),
        rest_m_(job.eye_m.value_or(vec3(0, 0, job.photo.viewing_distance_m))) {}

  [[nodiscard]] bool moves() const { return path_ || motion_; }

  [[nodiscard]] Moment at(double phase, double duration_s, vec2 screen_m) const {
    const double time_s = phase * duration_s;
    const vec3 eye_m = path_ ? path_->eye_at(time_s) : preset_eye(phase);
    return {.view = {.screen_m = screen_m, .eye_m = eye_m}, .time_s = time_s, .viewer_m = eye_m};
  }

  /// None for a recorded head, which is eased as it was when live.
  [[nodiscard]] std::vector<vec3> exact_eyes() const {
    const int count = path_ ? 0 : motion_ ? 32 : 1;
    std::vector<vec3> eyes_m(count);
    for (int i = 0; i < count; ++i) eyes_m[i] = preset_eye(static_cast<double>(i) / count);
    return eyes_m;
  }

 private:
  [[nodiscard]] vec3 preset_eye(double phase) const {
    return motion_ ? eye_at(*motion_, static_cast<float>(std::fmod(phase, 1)), rest_m_) : rest_m_;
  }

  std::optional<EyePath> path_;
  std::optional<MotionOptions> motion_;
  vec3 rest_m_;
};

/// A whole number of the scene's own loops, so that the clip loops too.
double duration_of(const RenderJob& job, double loop_s) {
  if (job.duration_s) return *job.duration_s;
  if (job.path) return job.path->duration_s + 1 / job.video.fps;
  constexpr double longest_loop_s = 30;
  if (loop_s <= 0 || loop_s > longest_loop_s) return default_duration_s;
  return std::max(1.0, std::round(default_duration_s / loop_s)) * loop_s;
}

DrawPhase drawing_of(std::shared_ptr<Stage> stage, const Course& course, double duration_s, vec2 screen_m) {
  return [=, shown = std::move(stage)](double phase, ImageView<Rgba8> frame) {
    return shown->draw(course.at(phase, duration_s, screen_m), frame);
  };
}

Result<Take> model_take(const RenderJob& job, const Monitor& monitor) {
  const Size natural =
      job.screen_m ? size_in_shape(*job.screen_m, 1920) : Size{.width = 1920, .height = 1080};
  ORIEL_TRY(const Glass glass, glass_for(job, natural, monitor));
  ORIEL_TRY(const Processor processor, open_processor(job.backend));
  ORIEL_TRY(ModelStage model, open_model_stage(job.input, job.model, processor, monitor));
  std::error_code absent;
  for (const Path& file : model.files)
    if (std::filesystem::equivalent(job.output, file, absent))
      return fail(Errc::bad_option, "{}: is part of the model; choose another name for the output",
                  utf8(job.output));

  const Course course(job);
  const double duration_s = duration_of(job, model.loop_s);
  return Take{.frame = glass.frame,
              .duration_s = duration_s,
              .moves = course.moves() || model.loop_s > 0 || model.watches,
              .prepare = [draw = drawing_of(std::move(model.stage), course, duration_s, glass.screen_m)] {
                return draw;
              }};
}

Result<Take> photo_take(const RenderJob& job, const Monitor& monitor) {
  const auto source = std::make_shared<Source>();
  ORIEL_TRY(*source, open_photo_of(job, monitor));
  ORIEL_TRY(const Glass glass, glass_for(job, source->size, monitor));
  const Course course(job);
  const double duration_s = duration_of(job, 0);

  const auto prepare = [=, &job, &monitor]() -> Result<DrawPhase> {
    const Audience audience{.frame = glass.frame, .screen_m = glass.screen_m, .eyes_m = course.exact_eyes()};
    ORIEL_TRY(std::unique_ptr<PhotoStage> stage,
              PhotoStage::open(*source, audience, job.photo, job.backend, job.source.models, monitor));
    ORIEL_CHECK(write_debug_pictures(job, stage->scene(), *source, monitor));
    return drawing_of(std::move(stage), course, duration_s, glass.screen_m);
  };
  return Take{.frame = glass.frame, .duration_s = duration_s, .moves = course.moves(), .prepare = prepare};
}

}  // namespace

Result<Take> window_take(const RenderJob& job, const Monitor& monitor) {
  constexpr float nearest_eye_m = 0.001f;
  if (job.look)
    return fail(Errc::bad_option, "--look has no meaning in a window, where the eye alone sets the view");
  if (job.eye_m && job.eye_m->z < nearest_eye_m)
    return fail(
        Errc::bad_option,
        "in a window --eye counts from the screen's centre, so its z must be above 0, as in 0.1,0,0.55");
  return is_model_name(job.input) ? model_take(job, monitor) : photo_take(job, monitor);
}

}  // namespace oriel
