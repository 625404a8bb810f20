#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/path.hpp"

namespace oriel {

struct VideoCodec {
  std::string_view name;  ///< As users know it.
  const char* encoder;    ///< As libav knows it.
  int max_side_px;
  int max_crf = 0;                            ///< Zero for a codec that has no quality to choose.
  std::span<const std::string_view> presets;  ///< Fastest first.
};

/// What an extension stands for.
struct VideoFormat {
  std::string_view extension;
  const char* muxer;
  const char* muxer_options = "";  ///< As `key=value:key=value`.
  const VideoCodec* codec;
};

/// The format that the extension picks, or null.
[[nodiscard]] const VideoFormat* video_format_of(const Path& path);

[[nodiscard]] inline bool is_video_path(const Path& path) { return video_format_of(path) != nullptr; }

/// For messages: ".mp4, .m4v, ...".
[[nodiscard]] std::string video_extensions();

struct VideoEncoder {
  std::string codec;       ///< "H.264"
  std::string encoder;     ///< "libx264"
  std::string extensions;  ///< ".mp4, .m4v, ..."
  bool available = false;  ///< Whether this build of libav has it.
};

/// Every encoder that Oriel can use.
[[nodiscard]] std::vector<VideoEncoder> video_encoders();

}  // namespace oriel
