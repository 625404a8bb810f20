#include "output/output.hpp"

#include <cmath>

#include "core/formatted.hpp"
#include "io/image/gpano.hpp"
#include "io/image/still.hpp"
#include "io/video/numbered_frames.hpp"
#include "io/video/video_format.hpp"
#include "output/clip.hpp"
#include "output/passes.hpp"
#include "output/stereo_photo.hpp"
#include "output/still.hpp"

namespace oriel {
namespace {

/// The colour's sink alone reports progress.
const Monitor silent;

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
  const VideoCodec& codec = format != nullptr ? chosen_codec(*format, options) : video_codec(CodecId::raw);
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
              "{}: unknown kind of output; end the name in .png, .jpg, .avif, .jxl, .tif, .exr, {}",
              utf8(file), video_extensions());
}

Result<PixelFormat> pixels_for(const ScenePlan& plan, const Path& file, bool is_clip, VideoOptions options,
                               const Monitor& monitor) {
  PixelFormat pixels = options.pixels = plan.pixels;
  const PixelLimits held =
      is_clip && !is_frame_pattern(file) ? video_limits(*video_format_of(file), options) : still_limits(file);
  const ColourOptions& wanted = plan.options.colour;
  if (wanted.bits > held.most_bits)
    return fail(Errc::bad_option,
                "{}: holds at most {} bits; lower --bits, or write .png, .tif, .jxl or .exr", utf8(file),
                held.most_bits);
  pixels.bits = std::clamp(pixels.bits, held.least_bits, held.most_bits);
  if (wanted.space == OutputColour::keep && !held.holds(pixels.space)) {
    monitor.note(formatted("{} cannot hold all of the source's colours, so it is {}", utf8(file),
                           held.wide ? "Display P3" : "sRGB"));
    pixels.space = held.wide ? ColourSpace::p3 : ColourSpace::srgb;
  }
  return pixels;
}

Result<Output> open_clip_output(const ScenePlan& plan, const Path& file, VideoOptions options,
                                const Monitor& monitor) {
  const std::optional<Timeline>& video = plan.source.timeline;
  options.variable_rate = false;
  options.pixels = plan.pixels;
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
  const auto open = [&](const Path& name, bool is_pass) {
    if (!is_pass) return open_clip(name, options, plan.path.duration_s, monitor);
    VideoOptions greys = options;
    greys.sound.reset();
    greys.pixels = {.bits = is_frame_pattern(file) ? 16 : options.pixels.bits};
    if (!is_frame_pattern(file)) greys.codec = chosen_codec(*video_format_of(file), options).id;
    return open_clip(name, greys, plan.path.duration_s, silent);
  };
  ORIEL_TRY(output.sink, open_with_passes(plan, file, open, monitor));
  return output;
}

Result<Output> open_still_output(const ScenePlan& plan, const Path& file, const VideoOptions& options,
                                 const Monitor& monitor) {
  Output output{
      .times = {.fps = options.fps.value_or(default_fps), .first_s = plan.options.time_s.value_or(0)}};
  const std::string xmp = plan.sphere ? gpano_packet(plan.layout.tiles.front().area.size(), plan.vr180) : "";
  const auto open = [&](const Path& name, bool is_pass) -> Result<std::unique_ptr<Sink>> {
    const PixelFormat format = is_pass ? PixelFormat{.bits = 16} : plan.pixels;
    ORIEL_CHECK(check_still(name, plan.layout.frame, format));
    WriteStill write = [xmp, format](StagedFile& staged, const RenderTarget& frame) {
      return frame.format().precision == Precision::unorm8
                 ? write_still(staged, frame.colour(), xmp)
                 : write_still(staged, frame.colour<Rgba16>(), format, xmp);
    };
    if (is_stereo_photo_name(name)) write = stereo_photo_writer(plan, output.times.first_s);
    return open_still_sink(name, std::move(write), monitor);
  };
  ORIEL_TRY(output.sink, open_with_passes(plan, file, open, monitor));
  return output;
}

}  // namespace oriel
