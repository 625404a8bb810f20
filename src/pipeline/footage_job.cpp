#include "pipeline/footage_job.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "pipeline/clip.hpp"
#include "pipeline/footage.hpp"

namespace oriel {
namespace {

/// The job for the photo that stands in for the video. Its clip is one loop of the motion.
RenderJob job_for_stand_in(RenderJob job, Footage& footage, InverseDepthRange depth, double length_s) {
  job.footage = &footage;
  if (Method& method = job.photo.layers.render.method; method == Method::layers) method = Method::splat;
  if (job.keeps_timing) job.video.fps = footage.timing().fps;
  // Whatever stands out in the first frame may be gone in the next.
  if (!job.photo.focus_m && !job.photo.focus_at) job.photo.focus_m = 2 / (depth.farthest + depth.nearest);
  if (!job.crop_at) job.crop_at = vec2(0.5f);
  const bool follows_path = job.path || job.keys.end_s() > 0;
  job.duration_s =
      follows_path ? length_s : length_s / std::max(1.0, std::round(length_s / default_duration_s));
  // Those who ask for two eyes want the film as it was shot.
  if (job.layout.arrangement != Arrangement::single && !job.motion && !job.eye_m && !job.in_window)
    job.eye_m = vec3(0);
  return job;
}

Result<> write_footage(const RenderJob& job, const Take& take, std::optional<double> end_s, double length_s,
                       const Monitor& monitor) {
  Footage& footage = *job.footage;
  VideoOptions options = job.video;
  options.size = take.frame;
  if (!options.sound) options.sound = Sound{.file = job.input, .required = false};
  const VideoFormat* const format = video_format_of(job.output);
  options.variable_rate = job.keeps_timing && !footage.timing().steady && format != nullptr &&
                          format->codecs.front() != CodecId::raw;
  ORIEL_TRY(VideoWriter writer, VideoWriter::open(job.output, options));
  ORIEL_TRY(const DrawPhase draw, take.prepare());

  const double fps = writer.fps();
  // Stamps are rounded, so at a constant rate a frame is taken a little early.
  const double early_s = options.variable_rate ? 0 : 0.25 / std::max(fps, footage.timing().fps);
  std::int64_t index = 0;
  const auto draw_next = [&](ImageView<Rgba8> frame) -> Result<std::optional<double>> {
    const std::optional<double> time_s =
        options.variable_rate && index > 0 ? footage.next_time_s() : static_cast<double>(index) / fps;
    if (index++ > 0) {
      if (!time_s || (end_s && *time_s + early_s >= *end_s)) return std::nullopt;
      ORIEL_TRY(const bool playing, footage.play_to(*time_s + early_s, monitor));
      if (!playing) return std::nullopt;
    }
    return draw(time_s.value_or(0) / take.duration_s, frame).transform([&] { return time_s; });
  };
  return write_timed_clip(std::move(writer), length_s, draw_next, monitor);
}

}  // namespace

Result<> render_footage(const RenderJob& job, const Monitor& monitor) {
  if (has_depth_effects(job) || job.layout.arrangement == Arrangement::colour_and_depth || job.debug_layers)
    return fail(Errc::bad_option, "{}: a video has no layers; leave out --defocus, --fog, --rgbd and --debug",
                utf8(job.input));
  ORIEL_TRY(Footage footage, Footage::open(job.input, job.source));
  ORIEL_TRY(const InverseDepthRange depth, footage.start(monitor));
  const double whole_s = footage.timing().duration_s;
  const double length_s = std::min(whole_s, job.duration_s.value_or(whole_s));
  const RenderJob photo_job = job_for_stand_in(job, footage, depth, length_s);
  if (is_clip(job)) {
    ORIEL_TRY(const Take take, take_of(photo_job, monitor));
    ORIEL_CHECK(write_footage(photo_job, take, job.duration_s, length_s, monitor));
  } else {
    ORIEL_TRY(const Take take, take_of(photo_job, monitor));
    constexpr double rounding_s = 0.001;
    ORIEL_TRY(const bool playing, footage.play_to(job.time_s.value_or(0) + rounding_s, monitor));
    if (!playing)
      return fail(Errc::bad_option, "{}: is {:.2f} s long; give an earlier --time", utf8(job.input), whole_s);
    ORIEL_CHECK(render_still(photo_job, take, monitor));
  }
  footage.warn_of_gaps(monitor);
  return {};
}

}  // namespace oriel
