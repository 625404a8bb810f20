#include "io/video/encoder_settings.hpp"

#include <algorithm>
#include <cmath>

#include "core/formatted.hpp"

namespace oriel {
namespace {

/// x264 and x265 spend least on the last frames, since no others are built on them. In a loop those come just
/// before the first, which gets the most, and the picture would jump there.
std::string closing_zone(int frame_count) {
  constexpr int frames = 8;
  if (frame_count < 2 * frames) return "zones=0,0,b=1";  // Changes nothing: x264 refuses an empty list.
  return formatted("zones={},{},b=1.8", frame_count - frames, frame_count - 1);
}

/// A photo's surfaces stay in view, so bits that are spent on them early pay back for seconds. x264's quick
/// presets look too few frames ahead to see that, although looking costs almost no time.
constexpr std::string_view long_lookahead = "rc-lookahead=40:";

}  // namespace

std::string encoder_settings(const VideoCodec& codec, const VideoOptions& options) {
  const double crf = options.crf.value_or(codec.default_crf);
  const long level = std::max(1L, std::lround(crf));  // To most encoders zero means "not set".
  // The card's own speed hardly counts, so the preset that spares the processor would only cost it quality.
  const std::string_view usual =
      options.hardware.empty() ? codec.default_preset : VideoCodec().default_preset;
  const std::string_view preset = options.encoder_preset.empty() ? usual : options.encoder_preset;
  const auto effort = static_cast<int>(std::ranges::find(encoder_presets, preset) - encoder_presets.begin());
  if (options.hardware == "nvenc")
    return formatted("rc=vbr,cq={},preset=p{}", level, std::clamp(effort, 1, 7));
  // VA-API takes these two codecs' own index of 0 to 255, and only at a constant quantiser.
  if (options.hardware == "vaapi" && (codec.id == CodecId::av1 || codec.id == CodecId::vp9))
    return formatted("rc_mode=CQP,global_quality={}", std::max(1L, std::lround(crf * 255 / codec.max_crf)));
  if (!options.hardware.empty()) return formatted("global_quality={}", level);
  switch (codec.id) {
    case CodecId::h264:
      return formatted("crf={},preset={},x264-params='{}{}'", crf, preset,
                       preset == "veryfast" || preset == "faster" ? long_lookahead : "",
                       closing_zone(options.frame_count));
    case CodecId::h265:
      return formatted("crf={},preset={},x265-params='log-level=none:{}'", crf, preset,
                       closing_zone(options.frame_count));
    case CodecId::av1:
      return formatted("crf={},preset={}", level, 12 - effort);
    case CodecId::vp9:
      return formatted("crf={},row-mt=1,deadline={},cpu-used={}", level, effort < 3 ? "realtime" : "good",
                       std::max(0, 8 - effort));
    case CodecId::prores:
      return "profile=3,vendor=apl0";
    case CodecId::prores_4444:
      return "profile=4,vendor=apl0";
    case CodecId::webp:
      return formatted("quality={},compression_level={}", 100 - crf, std::min(effort, 6));
    default:
      return "";
  }
}

}  // namespace oriel
