#include "output/output.hpp"

#include <cmath>

#include "io/image/gpano.hpp"
#include "io/image/still.hpp"
#include "io/video/numbered_frames.hpp"
#include "io/video/video_format.hpp"
#include "output/clip.hpp"
#include "output/stereo_photo.hpp"
#include "output/still.hpp"

namespace oriel {
namespace {

/// How a player should split the frames. A cross-eyed pair and an anaglyph are looked at as they are.
EyeLayout pair_of(Arrangement arrangement) {
  using enum Arrangement;
  if (arrangement == side_by_side || arrangement == half_side_by_side) return EyeLayout::side_by_side;
  return arrangement == over_under || arrangement == half_over_under ? EyeLayout::over_under
                                                                     : EyeLayout::mono;
}

/// A video's own timing, as far as the output can hold it.
void keep_timing(const Timeline& video, const Path& file, VideoOptions& options) {
  const VideoFormat* const format = is_frame_pattern(file) ? nullptr : video_format_of(file);
  const VideoCodec& codec =
      video_codec(format != nullptr ? options.codec.value_or(format->codecs.front()) : CodecId::raw);
  const double step = std::ceil(video.fps / codec.max_fps);
  options.fps = video.fps / step;
  options.variable_rate = !video.steady && step == 1 && codec.id != CodecId::raw;
}

}  // namespace

Result<bool> is_clip_name(const Path& file, bool has_time) {
  if (is_stereo_photo_name(file)) return false;
  const bool is_still = is_still_name(file) && !is_frame_pattern(file);
  if (is_still || is_video_path(file)) return is_video_path(file) && !(is_still && has_time);
  return fail(Errc::bad_option,
              "{}: unknown kind of output; end the name in .png, .jpg, .avif, .jxl, .tif, {}", utf8(file),
              video_extensions());
}

Result<Output> open_clip_output(const ScenePlan& plan, const Path& file, VideoOptions options,
                                const Monitor& monitor) {
  const std::optional<Timeline>& video = plan.source.timeline;
  options.variable_rate = false;
  if (video && !options.fps) keep_timing(*video, file, options);
  if (video && !options.sound && !video->sound.empty())
    options.sound = Sound{.file = video->sound, .required = false, .every_track = true};

  Output output{.times = clip_times(plan, options.fps.value_or(default_fps))};
  output.times.as_source = options.variable_rate;
  options.size = plan.layout.frame;
  // Only a loop needs its end made as good as its start.
  options.frame_count = video ? 0 : static_cast<int>(output.times.count);
  if (plan.sphere) options.sphere = plan.sphere;
  if (plan.vr180) options.vr180 = true;
  if (plan.layout.tiles.size() > 1) options.eyes = pair_of(plan.options.layout.arrangement);
  ORIEL_TRY(output.sink, open_clip(file, options, plan.path.duration_s, monitor));
  return output;
}

Result<Output> open_still_output(const ScenePlan& plan, const Path& file, const VideoOptions& options,
                                 const Monitor& monitor) {
  Output output{
      .times = {.fps = options.fps.value_or(default_fps), .first_s = plan.options.time_s.value_or(0)}};
  const std::string xmp = plan.sphere ? gpano_packet(plan.layout.tiles.front().area.size(), plan.vr180) : "";
  WriteStill write = [xmp](StagedFile& staged, ImageView<const Rgba8> frame) {
    return write_still(staged, frame, xmp);
  };
  if (is_stereo_photo_name(file)) write = stereo_photo_writer(plan, output.times.first_s);
  ORIEL_TRY(output.sink, open_still_sink(file, plan.layout.frame, std::move(write), monitor));
  return output;
}

}  // namespace oriel
