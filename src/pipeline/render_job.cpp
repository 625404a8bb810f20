#include "pipeline/render_job.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/formatted.hpp"
#include "core/staged_file.hpp"
#include "io/image/gpano.hpp"
#include "io/image/still.hpp"
#include "io/video/numbered_frames.hpp"
#include "pipeline/clip.hpp"
#include "pipeline/files_read.hpp"
#include "pipeline/footage.hpp"
#include "pipeline/footage_job.hpp"
#include "pipeline/panorama_input.hpp"
#include "pipeline/take.hpp"

namespace oriel {

Result<> render_still(const RenderJob& job, const Take& take, const Monitor& monitor) {
  ORIEL_CHECK(check_still_size(job.output, take.frame));
  ORIEL_TRY(StagedFile file, StagedFile::create(job.output));
  Image<Rgba8> frame(take.frame);
  // In one expression, so that the scene is freed before the picture is encoded.
  ORIEL_CHECK(take.prepare().and_then(
      [&](const DrawPhase& draw) { return draw(job.time_s.value_or(0) / take.duration_s, frame); }));
  ORIEL_CHECK(write_still(file, frame,
                          take.sphere ? gpano_packet(eye_area(take.frame, *take.sphere, 0).size()) : ""));
  if (monitor.cancelled())
    return fail(Errc::cancelled, "{}: stopped before it was written", utf8(job.output));
  return file.commit();
}

namespace {

Result<> render_clip(const RenderJob& job, const Take& take, const Monitor& monitor) {
  if (!take.moves)
    monitor.warn(formatted("{} alone is one viewpoint, so the clip will not move; add --motion",
                           job.keys.curves.empty() ? "--eye" : "a key at time 0"));
  VideoOptions options = job.video;
  options.size = take.frame;
  const int count = std::max(1, static_cast<int>(std::lround(take.duration_s * options.fps)));
  options.frame_count = count;
  options.sphere = take.sphere;
  options.eyes = pair_of(job.layout);
  ORIEL_TRY(VideoWriter writer, VideoWriter::open(job.output, options));
  ORIEL_TRY(const DrawPhase draw, take.prepare());
  // A loop is stretched to a whole number of frames, and the one at phase 1 is left out, since it would
  // repeat the first. A recorded path keeps to its clock.
  const double frames_per_loop = job.path ? take.duration_s * options.fps : count;
  if (take.plain && take.plain->renderer->streams_yuv(take.frame) && writer.takes_yuv())
    return stream_clip(
        std::move(writer), count, *take.plain->renderer,
        [&](int index) { return take.plain->view_at(index / frames_per_loop); }, monitor);
  ORIEL_CHECK(write_clip(
      std::move(writer), count,
      [&](int index, ImageView<Rgba8> frame) { return draw(index / frames_per_loop, frame); }, monitor));
  std::error_code absent;
  if (is_frame_pattern(job.output) && std::filesystem::exists(numbered_frame(job.output, count + 1), absent))
    monitor.warn(
        formatted("{} is not from this clip, but would play as its next frame; an empty folder avoids that",
                  utf8(numbered_frame(job.output, count + 1))));
  return {};
}

}  // namespace

bool shows_panorama(const RenderJob& job) {
  if (job.footage != nullptr) return job.footage->depth_choice().picture.is_equirect;
  return !is_model_name(job.input) && is_panorama(job.input, job.source);
}

Result<Take> take_of(const RenderJob& job, const Monitor& monitor) {
  if (is_model_name(job.input)) return window_take(job, monitor);
  if (shows_panorama(job)) {
    if (job.model.gaze.is_asked_for()) monitor.warn("--gaze has no effect on a panorama");
    return panorama_take(job, monitor);
  }
  if (job.panorama.view != Projection::perspective || job.panorama.fov_deg || job.panorama.sweep_deg)
    return fail(
        Errc::bad_option,
        "{}: --view, --view-fov and --sweep are for panoramas; if it is one, add --projection equirect",
        utf8(job.input));
  return job.in_window || job.model.gaze.is_asked_for() ? window_take(job, monitor)
                                                        : camera_take(job, monitor);
}

bool is_clip(const RenderJob& job) {
  const bool either = is_still_name(job.output) && !is_frame_pattern(job.output);
  return is_video_path(job.output) && !(either && job.time_s);
}

JobFiles files_of(const RenderJob& job) {
  const Path output = with_quilt_tag(job.output, job.layout, job.size);
  JobFiles files{.reads = files_read_for(job.input, job.source), .writes = {output}};
  if (!job.path_file.empty()) files.reads.push_back(job.path_file);
  if (job.video.sound) files.reads.push_back(job.video.sound->file);
  if (job.debug_layers) {
    std::vector<std::string> pictures{"edges", "depth", "matte"};
    for (int layer = 1; layer < max_layers; ++layer) pictures.push_back(formatted("hidden{}", layer));
    for (const std::string& name : pictures)
      files.writes.push_back(Path(output).replace_extension(name + ".png"));
  }
  return files;
}

Result<> run(const RenderJob& job, const Monitor& monitor) {
  if (const Path tagged = with_quilt_tag(job.output, job.layout, job.size); tagged != job.output) {
    RenderJob renamed = job;
    renamed.output = tagged;
    monitor.note(formatted("the quilt is called {}, which tells a display its grid", utf8(tagged)));
    return run(renamed, monitor);
  }
  const bool video = is_clip(job);
  if (!video && !is_still_name(job.output))
    return fail(Errc::bad_option,
                "{}: unknown kind of output; end the name in .png, .jpg, .avif, .jxl, .tif, {}",
                utf8(job.output), video_extensions());
  if (video && job.time_s)
    return fail(Errc::bad_option, "{}: --time picks the moment of a still; end the name in .png or .jpg",
                utf8(job.output));
  if (!video && job.video.sound) monitor.warn("--audio has no effect on a still");
  if (job.size) ORIEL_CHECK(check_frame(*job.size, job.output));
  ORIEL_CHECK(check_spares_inputs(files_of(job)));

  if (is_footage_name(job.input)) return render_footage(job, monitor);
  ORIEL_TRY(const Take take, take_of(job, monitor));
  return video ? render_clip(job, take, monitor) : render_still(job, take, monitor);
}

}  // namespace oriel
