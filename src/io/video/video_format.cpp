#include "io/video/video_format.hpp"

#include <algorithm>

#include "core/limits.hpp"
#include "io/video/libav.hpp"
#include "io/video/numbered_frames.hpp"

namespace oriel {
namespace {

// clang-format off
constexpr auto known_codecs = std::to_array<VideoCodec>({
    {.id = CodecId::h264, .word = "h264", .name = "H.264", .encoder = "libx264",
     .default_preset = "veryfast", .default_crf = 18, .max_crf = 51, .hardware_family = "h264"},
    {.id = CodecId::h265, .word = "h265", .name = "H.265", .encoder = "libx265",
     .min_side_px = 16, .default_preset = "veryfast", .default_crf = 20, .max_crf = 51, .hardware_family = "hevc"},
    {.id = CodecId::av1, .word = "av1", .name = "AV1", .encoder = "libsvtav1", .max_side_px = 8704,
     .min_side_px = 32, .max_fps = 240, .default_crf = 26, .max_crf = 63, .hardware_family = "av1"},
    {.id = CodecId::vp9, .word = "vp9", .name = "VP9", .encoder = "libvpx-vp9",
     .needs_even_size = false, .default_crf = 24, .max_crf = 63, .hardware_family = "vp9",
     .limits = {.most_bits = 10, .wide = true, .hdr = true, .alpha = true}},
    {.id = CodecId::prores, .word = "prores", .name = "ProRes 422 HQ", .encoder = "prores_aw",
     .pixel_format = "yuv422p10", .limits = {.least_bits = 10, .most_bits = 10, .wide = true, .hdr = true}},
    {.id = CodecId::prores_4444, .word = "prores-4444", .name = "ProRes 4444", .encoder = "prores_aw",
     .pixel_format = "yuv444p10",
     .limits = {.least_bits = 10, .most_bits = 10, .wide = true, .hdr = true, .alpha = true}},
    // Browsers slow down a GIF whose frames last less than 20 ms, and a WebP whose frames last 10 or less.
    {.id = CodecId::gif, .word = "gif", .name = "GIF", .encoder = "gif", .pixel_format = "pal8",
     .min_side_px = 1, .needs_even_size = false, .max_fps = 50, .limits = {}},
    {.id = CodecId::webp, .word = "webp", .name = "WebP", .encoder = "libwebp", .pixel_format = "rgb32",
     .max_side_px = 16'383, .min_side_px = 1, .needs_even_size = false, .max_fps = 90,
     .default_crf = 20, .max_crf = 100, .limits = {.alpha = true}},
    {.id = CodecId::raw, .word = "raw", .name = "uncompressed", .encoder = "wrapped_avframe",
     .max_side_px = limits::output_side_px, .limits = {}},
});
// clang-format on

constexpr std::array mp4_codecs{CodecId::h264, CodecId::h265, CodecId::av1, CodecId::vp9};
constexpr std::array mov_codecs{CodecId::h264, CodecId::h265, CodecId::prores, CodecId::prores_4444};
constexpr std::array mkv_codecs{CodecId::h264, CodecId::h265,   CodecId::av1,
                                CodecId::vp9,  CodecId::prores, CodecId::prores_4444};
constexpr std::array webm_codecs{CodecId::vp9, CodecId::av1};
template <CodecId Id>
constexpr std::array sole_codec{Id};  // NOLINT(modernize-avoid-c-style-cast): there is no cast.

// The index goes first, so that a clip plays while it downloads.
constexpr const char* fast_start = "movflags=+faststart+write_colr";
constexpr std::string_view mp4_sound = " aac mp3 ac3 eac3 alac ";

constexpr auto formats = std::to_array<VideoFormat>({
    {".mp4", "mp4", fast_start, mp4_codecs, "aac", mp4_sound},
    {".m4v", "mp4", fast_start, mp4_codecs, "aac", mp4_sound},
    {".mov", "mov", fast_start, mov_codecs, "aac", " aac ac3 alac pcm_s16le pcm_s16be pcm_s24le pcm_s24be ",
     true},
    {".mkv", "matroska", "", mkv_codecs, "aac",
     " aac mp3 ac3 eac3 alac flac opus vorbis pcm_s16le pcm_s24le ", true},
    {".webm", "webm", "", webm_codecs, "libopus", " opus vorbis ", true},
    {".gif", "gif", "loop=0", sole_codec<CodecId::gif>},
    {".webp", "webp", "loop=0", sole_codec<CodecId::webp>, nullptr, "", true},
    {".y4m", "yuv4mpegpipe", "", sole_codec<CodecId::raw>},
});

void append_to_list(std::string& list, std::string_view item) {
  list.append(list.empty() ? "" : ", ").append(item);
}

}  // namespace

const VideoCodec& video_codec(CodecId id) { return *std::ranges::find(known_codecs, id, &VideoCodec::id); }

const VideoFormat* video_format_of(const Path& path) {
  const std::string extension = is_standard_output(path) ? ".y4m" : extension_of(path);
  for (const VideoFormat& format : formats)
    if (format.extension == extension) return &format;
  return nullptr;
}

const VideoCodec& chosen_codec(const VideoFormat& format, const VideoOptions& options) {
  if (options.codec) return video_codec(*options.codec);
  const PixelFormat& pixels = options.pixels;
  const auto suits = [&](CodecId id) {
    // Few players take H.264 of 10 bits.
    return (pixels.bits == 8 || id != CodecId::h264) &&
           (!pixels.alpha || !format.holds_alpha || video_codec(id).limits.alpha);
  };
  const auto found = std::ranges::find_if(format.codecs, suits);
  return video_codec(found != format.codecs.end() ? *found : format.codecs.front());
}

PixelLimits video_limits(const VideoFormat& format, const VideoOptions& options) {
  PixelLimits held = chosen_codec(format, options).limits;
  held.alpha &= format.holds_alpha && options.hardware.empty();
  return held;
}

bool is_video_path(const Path& path) { return video_format_of(path) != nullptr || is_frame_pattern(path); }

std::string video_extensions() {
  std::string list;
  for (const VideoFormat& format : formats) append_to_list(list, format.extension);
  return list;
}

std::vector<VideoEncoder> video_encoders() {
  std::vector<VideoEncoder> encoders;
  for (const VideoCodec& codec : known_codecs) {
    encoders.push_back({.codec = std::string(codec.name),
                        .encoder = codec.encoder,
                        .available = avcodec_find_encoder_by_name(codec.encoder) != nullptr});
    for (const VideoFormat& format : formats)
      if (std::ranges::contains(format.codecs, codec.id))
        append_to_list(encoders.back().extensions, format.extension);
  }
  return encoders;
}

}  // namespace oriel
