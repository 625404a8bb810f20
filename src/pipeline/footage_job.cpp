#include "pipeline/footage_job.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/video/numbered_frames.hpp"
#include "pipeline/clip.hpp"
#include "pipeline/footage.hpp"

namespace oriel {
namespace {

/// Whether the job moves in a loop, which repeats past its end where a one-way move stands still.
bool moves_in_a_loop(const RenderJob& job) {
  const std::optional<MotionOptions> motion = motion_of(job);
  return motion && !job.path && job.keys.end_s() <= 0 &&
         eye_at(*motion, 1.25f, vec3(1)) != eye_at(*motion, 1.5f, vec3(1));
}

/// The video's own timing, as far as the output can hold it.
void take_timing(RenderJob& job, const VideoSurvey& survey) {
  const VideoFormat* const format = is_frame_pattern(job.output) ? nullptr : video_format_of(job.output);
  const VideoCodec& codec =
      video_codec(format != nullptr ? job.video.codec.value_or(format->codecs.front()) : CodecId::raw);
  const double step = std::ceil(survey.fps / codec.max_fps);
  job.video.fps = survey.fps / step;
  job.video.variable_rate = !survey.steady && step == 1 && codec.id != CodecId::raw;
}

/// The job for the picture that stands in for the video. Its duration is that of one loop of the motion.
RenderJob job_for_stand_in(RenderJob job, Footage& footage, double length_s) {
  job.footage = &footage;
  if (Method& method = job.photo.layers.render.method; method == Method::layers) method = Method::splat;
  if (job.keeps_timing) take_timing(job, footage.survey());
  if (!footage.depth_choice().picture.is_equirect) {
    // Whatever stands out in the first frame may be gone in the next.
    const InverseDepthRange depth = footage.span();
    if (!job.photo.focus_m && !job.photo.focus_at) job.photo.focus_m = 2 / (depth.farthest + depth.nearest);
    if (!job.crop_at && !job.in_window) job.crop_at = vec2(0.5f);
  }
  // Those who ask for two eyes want the film as it was shot.
  if (job.layout.arrangement != Arrangement::single && !job.motion && !job.eye_m && !job.in_window)
    job.eye_m = vec3(0);
  job.duration_s = length_s;
  if (moves_in_a_loop(job) && !job.panorama.sweep_deg)
    job.duration_s = length_s / std::max(1.0, std::round(length_s / default_duration_s));
  return job;
}

/// `end_s` may be infinite.
Result<> write_footage(const RenderJob& job, const Take& take, double end_s, const Monitor& monitor) {
  Footage& footage = *job.footage;
  VideoOptions options = job.video;
  options.size = take.frame;
  options.sphere = take.sphere;
  options.eyes = pair_of(job.layout);
  if (!options.sound) options.sound = Sound{.file = job.input, .required = false, .every_track = true};
  ORIEL_TRY(VideoWriter writer, VideoWriter::open(job.output, options));
  ORIEL_TRY(const DrawPhase draw, take.prepare());

  const double fps = writer.fps();
  // Stamps are rounded, so at a constant rate a frame is taken a little early.
  const double early_s = options.variable_rate ? 0 : 0.25 / std::max(fps, footage.survey().fps);
  std::int64_t index = 0;
  const auto draw_next = [&](ImageView<Rgba8> frame) -> Result<std::optional<double>> {
    const std::optional<double> time_s =
        options.variable_rate && index > 0 ? footage.next_time_s() : static_cast<double>(index) / fps;
    if (!time_s) return std::nullopt;
    if (index++ > 0) {
      if (*time_s + early_s >= end_s) return std::nullopt;
      ORIEL_TRY(const bool playing, footage.play_to(*time_s + early_s, monitor));
      if (!playing) return std::nullopt;
    }
    ORIEL_CHECK(draw(*time_s / take.duration_s, frame));
    return time_s;
  };
  return write_timed_clip(std::move(writer), std::min(end_s, footage.survey().duration_s), draw_next,
                          monitor);
}

Result<> write_footage_still(const RenderJob& job, const Take& take, const Monitor& monitor) {
  constexpr double rounding_s = 0.001;
  ORIEL_TRY(const bool playing, job.footage->play_to(job.time_s.value_or(0) + rounding_s, monitor));
  if (playing) return render_still(job, take, monitor);
  return fail(Errc::bad_option, "{}: is {:.2f} s long; give an earlier --time", utf8(job.input),
              job.footage->survey().duration_s);
}

}  // namespace

Result<> render_footage(const RenderJob& job, const Monitor& monitor) {
  if (has_depth_effects(job) || job.layout.arrangement == Arrangement::colour_and_depth || job.debug_layers ||
      job.model.gaze.is_asked_for())
    return fail(Errc::bad_option, "{}: is a video; leave out --defocus, --fog, --rgbd, --gaze and --debug",
                utf8(job.input));
  ORIEL_TRY(Footage footage, Footage::open(job.input, job.source, monitor));
  const double end_s = job.duration_s.value_or(INFINITY);
  const double last_shown_s = is_clip(job) ? end_s : job.time_s.value_or(0);
  ORIEL_CHECK(footage.check_lasts_to(last_shown_s));
  ORIEL_CHECK(footage.start(last_shown_s, monitor));
  const RenderJob still_job = job_for_stand_in(job, footage, std::min(end_s, footage.survey().duration_s));
  ORIEL_TRY(const Take take, take_of(still_job, monitor));
  ORIEL_CHECK(is_clip(job) ? write_footage(still_job, take, end_s, monitor)
                           : write_footage_still(still_job, take, monitor));
  footage.warn_of_faults(monitor);
  return {};
}

}  // namespace oriel
