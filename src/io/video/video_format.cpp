#include "io/video/video_format.hpp"

#include <algorithm>
#include <array>

#include "core/limits.hpp"
#include "io/video/libav.hpp"

namespace oriel {
namespace {

constexpr auto x264_presets =
    std::to_array<std::string_view>({"ultrafast", "superfast", "veryfast", "faster", "fast", "medium", "slow",
                                     "slower", "veryslow", "placebo"});

constexpr VideoCodec h264{
    .name = "H.264", .encoder = "libx264", .max_side_px = 16'384, .max_crf = 51, .presets = x264_presets};
constexpr VideoCodec uncompressed{
    .name = "uncompressed", .encoder = "wrapped_avframe", .max_side_px = limits::output_side_px};

// The index goes first, so that a clip plays while it downloads.
constexpr const char* fast_start = "movflags=+faststart+write_colr";

constexpr auto formats = std::to_array<VideoFormat>({
    {.extension = ".mp4", .muxer = "mp4", .muxer_options = fast_start, .codec = &h264},
    {.extension = ".m4v", .muxer = "mp4", .muxer_options = fast_start, .codec = &h264},
    {.extension = ".mov", .muxer = "mov", .muxer_options = fast_start, .codec = &h264},
    {.extension = ".mkv", .muxer = "matroska", .codec = &h264},
    {.extension = ".y4m", .muxer = "yuv4mpegpipe", .codec = &uncompressed},
});

void append_to_list(std::string& list, std::string_view item) {
  list.append(list.empty() ? "" : ", ").append(item);
}

}  // namespace

const VideoFormat* video_format_of(const Path& path) {
  const std::string extension = extension_of(path);
  for (const VideoFormat& format : formats)
    if (format.extension == extension) return &format;
  return nullptr;
}

std::string video_extensions() {
  std::string list;
  for (const VideoFormat& format : formats) append_to_list(list, format.extension);
  return list;
}

std::vector<VideoEncoder> video_encoders() {
  std::vector<VideoEncoder> encoders;
  for (const VideoFormat& format : formats) {
    const VideoCodec& codec = *format.codec;
    auto entry = std::ranges::find(encoders, codec.encoder, &VideoEncoder::encoder);
    if (entry == encoders.end())
      entry = encoders.insert(entry, {.codec = std::string(codec.name),
                                      .encoder = codec.encoder,
                                      .available = avcodec_find_encoder_by_name(codec.encoder) != nullptr});
    append_to_list(entry->extensions, format.extension);
  }
  return encoders;
}

}  // namespace oriel
