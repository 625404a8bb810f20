#include "pipeline/take.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "core/limits.hpp"
#include "core/staged_file.hpp"
#include "io/image/still.hpp"
#include "prepare/debug_pictures.hpp"

namespace oriel {

std::optional<MotionOptions> motion_of(const RenderJob& job) {
  const bool from_clip = is_clip(job) || job.time_s;
  if (!job.motion && (!from_clip || job.eye_m)) return std::nullopt;
  return MotionOptions{.motion = job.motion.value_or(Motion::sway), .intensity = job.intensity};
}

Result<> check_frame(Size frame, const Path& output) {
  if (std::max(frame.width, frame.height) <= limits::output_side_px && frame.area() <= limits::output_area_px)
    return {};
  return fail(Errc::too_large, "{}: {}x{} is past the limit of {} px a side and {} MP; give a smaller --size",
              utf8(output), frame.width, frame.height, limits::output_side_px,
              limits::output_area_px / 1'000'000);
}

Result<Source> open_photo_of(const RenderJob& job, const Monitor& monitor) {
  ORIEL_TRY(Source source, open_source(job.input, job.source, monitor));
  ORIEL_CHECK(check_not_an_input(job.output, source));
  return source;
}

Result<> write_debug_pictures(const RenderJob& job, const LayeredImage& scene, const Source& source,
                              const Monitor& monitor) {
  if (!job.debug_layers) return {};
  for (const auto& [name, picture] : debug_pictures(scene)) {
    const Path path = Path(job.output).replace_extension(name + ".png");
    ORIEL_CHECK(check_not_an_input(path, source));
    ORIEL_TRY(StagedFile file, StagedFile::create(path));
    ORIEL_CHECK(write_still(file, picture));
    ORIEL_CHECK(file.commit());
    monitor.note(std::format("wrote {}", utf8(path)));
  }
  return {};
}

Result<Take> camera_take(const RenderJob& job, const Monitor& monitor) {
  const auto source = std::make_shared<Source>();
  ORIEL_TRY(*source, open_photo_of(job, monitor));
  const ShotOptions options{.frame = job.size.value_or(default_frame(source->size, is_clip(job))),
                            .eye_m = job.eye_m.value_or(vec3(0)),
                            .look = job.look.value_or(Look{}),
                            .focus_m = job.photo.focus_m,
                            .zoom = job.photo.zoom,
                            .motion = motion_of(job)};
  ORIEL_CHECK(check_frame(options.frame, job.output));
  ORIEL_TRY(const Shot shot, plan_shot(camera_of(*source), source->inverse_depth, options));

  const auto prepare = [source, shot, &job, &monitor]() -> Result<DrawPhase> {
    const auto layers = std::make_shared<PhotoLayers>();
    ORIEL_TRY(*layers, make_photo_layers(*source, shot.coverage, job.photo.layers, job.backend,
                                         job.source.models, monitor));
    ORIEL_CHECK(write_debug_pictures(job, *layers->scene, *source, monitor));
    const double frame_count = job.duration_s.value_or(default_duration_s) * job.video.fps;
    return [layers, shot, frame_count, &job](double phase, ImageView<Rgba8> frame) {
      const auto view_at = [&](float frames) {
        return shot.view(static_cast<float>(std::fmod(phase + frames / frame_count, 1)));
      };
      return layers->renderer->render(exposure_of(view_at, job.effects, shot.frame, shot.depth), frame);
    };
  };
  return Take{.frame = shot.frame,
              .duration_s = job.duration_s.value_or(default_duration_s),
              .moves = shot.motion.has_value(),
              .prepare = prepare};
}

}  // namespace oriel
