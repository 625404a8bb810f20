#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/path.hpp"
#include "io/pixel_limits.hpp"
#include "oriel/video_writer.hpp"

namespace oriel {

struct VideoCodec {
  CodecId id;
  std::string_view word;  ///< As `--codec` takes it.
  std::string_view name;  ///< As users know it.
  const char* encoder;    ///< As libav knows it.
  const char* pixel_format = "yuv420p";
  int max_side_px = 16'384;
  int min_side_px = 2;
  bool needs_even_size = true;
  double max_fps = 1000;  ///< Matroska and WebP count in milliseconds.
  std::string_view default_preset = "fast";
  int default_crf = 0;
  int max_crf = 0;                   ///< Zero for a codec that has no quality to choose.
  std::string_view hardware_family;  ///< How its hardware encoders' names begin.
  PixelLimits limits{.most_bits = 10, .wide = true, .hdr = true};
};

[[nodiscard]] const VideoCodec& video_codec(CodecId id);

/// Fastest first. They are x264's, and stand for like settings of the other encoders.
inline constexpr auto encoder_presets =
    std::to_array<std::string_view>({"ultrafast", "superfast", "veryfast", "faster", "fast", "medium", "slow",
                                     "slower", "veryslow", "placebo"});

/// What an extension stands for.
struct VideoFormat {
  std::string_view extension;
  const char* muxer;
  const char* muxer_options = "";       ///< As `key=value:key=value`.
  std::span<const CodecId> codecs;      ///< The first is the default.
  const char* sound_encoder = nullptr;  ///< Null if it holds no sound.
  std::string_view sound_copied;        ///< The codecs that its players know, each between spaces.
  bool holds_alpha = false;
};

/// "-" is Y4M on the standard output.
[[nodiscard]] inline bool is_standard_output(const Path& path) { return path == "-"; }

/// The format that the extension picks, or null.
[[nodiscard]] const VideoFormat* video_format_of(const Path& path);

/// The one that the options name, or else the format's first that suits their pixels.
[[nodiscard]] const VideoCodec& chosen_codec(const VideoFormat& format, const VideoOptions& options);

/// Of that codec, in that format and on that hardware.
[[nodiscard]] PixelLimits video_limits(const VideoFormat& format, const VideoOptions& options);

/// Whether the name is a video's, or stands for numbered frames.
[[nodiscard]] bool is_video_path(const Path& path);

/// For messages: ".mp4, .m4v, ...".
[[nodiscard]] std::string video_extensions();

struct VideoEncoder {
  std::string codec;       ///< "H.264"
  std::string encoder;     ///< "libx264"
  std::string extensions;  ///< ".mp4, .m4v, ..."
  bool available = false;  ///< Whether this build of libav has it.
};

/// Every software encoder that Oriel can use.
[[nodiscard]] std::vector<VideoEncoder> video_encoders();

}  // namespace oriel
