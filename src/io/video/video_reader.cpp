#include "io/video/video_reader.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <mutex>
#include <thread>
#include <utility>

#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "io/image/orientation.hpp"
#include "io/video/colour_converter.hpp"
#include "io/video/deinterlacer.hpp"
#include "io/video/media_file.hpp"
#include "io/video/multiview.hpp"

extern "C" {
#include <libavdevice/avdevice.h>
#include <libavutil/mastering_display_metadata.h>
#include <libavutil/pixdesc.h>
#include <libavutil/time.h>
#include <libswscale/swscale.h>
}

namespace oriel {
namespace {

/// Null where libav has no Video4Linux.
const AVInputFormat* camera_format() {
  libav::silence();
  static std::once_flag registered;
  std::call_once(registered, avdevice_register_all);
  return av_find_input_format("v4l2");
}

/// Takes the tags off the frame, so that libswscale leaves its colours alone.
ColourTags take_colour_tags(AVFrame& frame) {
  if (libav::is_untagged_hdr(frame.colorspace, frame.color_trc, frame.format)) {
    frame.color_primaries = AVCOL_PRI_BT2020;
    frame.color_trc = AVCOL_TRC_SMPTE2084;
  }
  ColourTags tags{.primaries = std::exchange(frame.color_primaries, AVCOL_PRI_UNSPECIFIED),
                  .transfer = std::exchange(frame.color_trc, AVCOL_TRC_UNSPECIFIED)};
  if (const auto* side = av_frame_get_side_data(&frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA)) {
    const auto& display = *reinterpret_cast<const AVMasteringDisplayMetadata*>(side->data);
    if (display.has_luminance != 0 && av_q2d(display.max_luminance) > 0)
      tags.peak_nits = static_cast<float>(std::min(av_q2d(display.max_luminance), 10'000.0));
  }
  if (const auto* side = av_frame_get_side_data(&frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL)) {
    const auto& content = *reinterpret_cast<const AVContentLightMetadata*>(side->data);
    if (content.MaxCLL > 0) tags.peak_nits = static_cast<float>(content.MaxCLL);
  }
  av_frame_remove_side_data(&frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
  av_frame_remove_side_data(&frame, AV_FRAME_DATA_DYNAMIC_HDR_PLUS);
  return tags;
}

/// A display matrix takes the stored (x, y) to (a x + c y, b x + d y).
Orientation orientation_of(const AVFrame& frame) {
  const AVFrameSideData* side = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
  std::array<std::int32_t, 5> matrix{};
  if (side == nullptr || side->size < sizeof matrix) return {};
  std::memcpy(matrix.data(), side->data, sizeof matrix);
  const auto [a, b, unused, c, d] = matrix;
  const bool transpose = std::abs(std::int64_t{b}) > std::abs(std::int64_t{a});
  return {.mirror_x = (transpose ? c : a) < 0, .mirror_y = (transpose ? b : d) < 0, .transpose = transpose};
}

template <class Level>
ImageView<const Level> plane_of(const AVFrame& frame, int index) {
  return {reinterpret_cast<const Level*>(frame.data[index]),
          {.width = frame.width, .height = frame.height},
          frame.linesize[index] / std::ptrdiff_t{sizeof(Level)}};
}

/// From planes of green, blue, red and alpha.
template <class Pixel>
Image<Pixel> interleaved(const AVFrame& planes) {
  const int width = planes.width;
  Image<Pixel> pixels({.width = width, .height = planes.height});
  for (int y = 0; y < planes.height; ++y) {
    const auto row = [&](int index) { return plane_of<decltype(Pixel::r)>(planes, index).row(y); };
    const auto [g, b, r, a] = std::array{row(0), row(1), row(2), row(3)};
    Pixel* const __restrict into = pixels.row(y);
    for (int x = 0; x < width; ++x) into[x] = {r[x], g[x], b[x], a[x]};
  }
  return pixels;
}

}  // namespace

struct VideoReader::State {
  [[nodiscard]] std::unexpected<Error> broken(int status) const {
    if (is_camera)
      return fail(Errc::unavailable, "{}: gives no picture ({}); plug it in, and close programs that use it",
                  name, libav::describe(status));
    return fail(Errc::bad_file, "{}: is damaged or not a video ({}); copy or export it again", name,
                libav::describe(status));
  }

  [[nodiscard]] Result<> check_size(int width, int height) const {
    if (std::int64_t{width} * height <= limits::video_area_px) return {};
    return fail(Errc::too_large, "{}: {}x{} is past the limit of {} megapixels for video; shrink it", name,
                width, height, limits::video_area_px / 1'000'000);
  }

  Result<> open_decoder() {
    const AVCodec* codec = nullptr;
    const int index = av_find_best_stream(demuxer.get(), AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
    if (index < 0) return broken(index);
    stream = demuxer->streams[index];
    ORIEL_CHECK(check_size(stream->codecpar->width, stream->codecpar->height));
    decoder.reset(avcodec_alloc_context3(codec));
    if (!decoder || !packet || !arrived || !decoded || !converted || !scaler || !grey_scaler)
      return broken(AVERROR(ENOMEM));
    if (const int status = avcodec_parameters_to_context(decoder.get(), stream->codecpar); status < 0)
      return broken(status);
    decoder->pkt_timebase = stream->time_base;
    decoder->max_pixels = 2 * limits::video_area_px;  // Decoders count their padding.
    decoder->thread_count = is_camera ? 1 : 0;        // Each thread holds a frame back.
    // Without these colour is blocky at edges, and a level or two too dark.
    scaler->flags = grey_scaler->flags = SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT;
    if (decoding.both_views) av_opt_set(decoder.get(), "view_ids", "-1", AV_OPT_SEARCH_CHILDREN);
    if (const int status = avcodec_open2(decoder.get(), codec, nullptr); status < 0) return broken(status);
    return {};
  }

  /// As avcodec_receive_frame.
  [[nodiscard]] int receive() {
    if (decoding.both_views) return joiner.receive(*decoder, *decoded);
    // Deinterlacing waits for the next frame, which a live picture cannot.
    return is_camera ? avcodec_receive_frame(decoder.get(), decoded.get())
                     : deinterlacer.receive(*decoder, *decoded);
  }

  /// Gives the decoder the file's next packet, or its end.
  void feed_from_file() {
    int status = 0;
    do {
      av_packet_unref(packet.get());
      status = av_read_frame(demuxer.get(), packet.get());
    } while (status >= 0 && (packet->stream_index != stream->index || packet->size == 0));
    damaged |= status < 0 ? status != AVERROR_EOF : (packet->flags & AV_PKT_FLAG_CORRUPT) != 0;
    damaged |= avcodec_send_packet(decoder.get(), status < 0 ? nullptr : packet.get()) < 0;
  }

  /// Gives it the camera's newest packet, if one comes soon. Older ones would only add delay.
  Result<bool> feed_from_camera() {
    av_packet_unref(packet.get());
    for (int waited_ms = 0; waited_ms < 50;) {
      const int status = av_read_frame(demuxer.get(), arrived.get());
      if (status < 0 && status != AVERROR(EAGAIN)) return broken(status);
      if (status >= 0 && arrived->size > 0) {  // The driver empties a frame that was spoilt on its way.
        std::swap(packet, arrived);
      } else if (packet->size > 0) {
        break;
      } else {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        ++waited_ms;
      }
      av_packet_unref(arrived.get());
    }
    av_packet_unref(arrived.get());
    return packet->size > 0 && avcodec_send_packet(decoder.get(), packet.get()) >= 0;
  }

  /// Into `converted`, with square pixels.
  [[nodiscard]] Result<> convert(SwsContext& with, AVPixelFormat format) const {
    AVFrame& frame = *decoded;
    frame.flags &= ~AV_FRAME_FLAG_INTERLACED;
    const double aspect = av_q2d(av_guess_sample_aspect_ratio(demuxer.get(), stream, &frame));
    const double stretch = aspect > 0.1 && aspect < 10 ? aspect : 1;

    av_frame_unref(converted.get());
    converted->format = format;
    converted->width = std::max(static_cast<int>(std::lround(frame.width * stretch)), 1);
    converted->height = frame.height;
    ORIEL_CHECK(check_size(converted->width, converted->height));
    if (const int status = sws_scale_frame(&with, converted.get(), &frame); status < 0) return broken(status);
    return {};
  }

  /// By way of planes, which libswscale writes with vector code and so three times as fast as pixels.
  template <class Pixel>
  [[nodiscard]] Result<Image<Pixel>> colour(AVPixelFormat planar) const {
    // Players take an untagged picture's colours from its size, but libav always takes the older ones.
    if (decoded->colorspace == AVCOL_SPC_UNSPECIFIED && decoded->height > 576)
      decoded->colorspace = AVCOL_SPC_BT709;
    ORIEL_CHECK(convert(*scaler, planar));
    return upright(interleaved<Pixel>(*converted), orientation_of(*decoded));
  }

  [[nodiscard]] Result<> take_colour(const ColourTags& tags, VideoFrame& frame) {
    if (!tags.differs_from_srgb() && !decoding.deep) {
      ORIEL_TRY(frame.pixels, colour<Rgba8>(AV_PIX_FMT_GBRAP));
      return {};
    }
    if (!to_srgb || to_srgb->tags() != tags) {
      to_srgb.emplace(tags, ColourSpace::srgb);
      if (decoding.deep) to_deep.emplace(tags, *decoding.deep);
    }
    ORIEL_TRY(Image<Rgba16> deep, colour<Rgba16>(AV_PIX_FMT_GBRAP16));
    frame.pixels = Image<Rgba8>(deep.size());
    parallel_for(deep.height(), [&](int y) {
      const std::span row(deep.row(y), deep.width());
      std::ranges::transform(row, frame.pixels.row(y),
                             [&](Rgba16 pixel) { return narrowed((*to_srgb)(pixel)); });
      if (to_deep) std::ranges::transform(row, row.begin(), std::cref(*to_deep));
    });
    if (to_deep) frame.deep = std::move(deep);
    return {};
  }

  [[nodiscard]] int stored_bits() const {
    return std::clamp(av_pix_fmt_desc_get(static_cast<AVPixelFormat>(decoded->format))->comp[0].depth, 8, 16);
  }

  /// Comes after the colour. While a frame names its matrix, libswscale makes grey by way of RGB, which takes
  /// ten times as long.
  [[nodiscard]] Result<> take_levels(VideoFrame& frame) const {
    decoded->colorspace = AVCOL_SPC_UNSPECIFIED;
    ORIEL_CHECK(convert(*grey_scaler, AV_PIX_FMT_GRAY16));
    frame.levels = upright(Image<std::uint16_t>(plane_of<std::uint16_t>(*converted, 0)), frame.orientation);
    frame.white = (1 << stored_bits()) - 1;
    return {};
  }

  /// A timestamp that is missing or goes back, as where files were joined, continues from the last frame.
  void stamp(VideoFrame& frame) {
    const double tick_s = av_q2d(stream->time_base);
    const double rate = av_q2d(av_guess_frame_rate(demuxer.get(), stream, decoded.get()));
    frame.duration_s =
        decoded->duration > 0 ? static_cast<double>(decoded->duration) * tick_s : 1 / (rate > 0 ? rate : 30);
    frame.time_s = expected_s;
    if (decoded->best_effort_timestamp != AV_NOPTS_VALUE) {
      const double stamp_s = static_cast<double>(decoded->best_effort_timestamp) * tick_s;
      if (!last_s || stamp_s - origin_s < *last_s + 1e-5) origin_s = stamp_s - expected_s;
      frame.time_s = stamp_s - origin_s;
      // Most drivers stamp with the system's steady clock, and the rest give an age that is plainly wrong.
      const double age_s = static_cast<double>(av_gettime_relative()) / 1e6 - stamp_s;
      if (is_camera && age_s > 0 && age_s < 0.5) frame.age_s = age_s;
    }
    last_s = frame.time_s;
    expected_s = frame.time_s + frame.duration_s;
  }

  std::string name;
  bool is_camera = false;
  Decoding decoding;
  libav::Demuxer demuxer;  // First, because a camera's packets and frames borrow its buffers.
  AVStream* stream = nullptr;
  libav::Codec decoder;
  libav::Packet packet{av_packet_alloc()};
  libav::Packet arrived{av_packet_alloc()};
  libav::Frame decoded{av_frame_alloc()};
  libav::Frame converted{av_frame_alloc()};
  libav::Scaler scaler{sws_alloc_context()};
  libav::Scaler grey_scaler{sws_alloc_context()};
  Deinterlacer deinterlacer;
  ViewJoiner joiner;
  std::optional<ColourConverter> to_srgb;
  std::optional<ColourConverter> to_deep;
  double origin_s = 0;
  double expected_s = 0;
  std::optional<double> last_s;
  bool damaged = false;
};

VideoReader::VideoReader(std::unique_ptr<State> state) : state_(std::move(state)) {}
VideoReader::VideoReader(VideoReader&&) noexcept = default;
VideoReader& VideoReader::operator=(VideoReader&&) noexcept = default;
VideoReader::~VideoReader() = default;

Result<VideoReader> VideoReader::open_file(const Path& file, const Decoding& decoding) {
  auto state = std::make_unique<State>(utf8(file), false, decoding);
  ORIEL_TRY(state->demuxer, open_media_file(file, "a video"));
  ORIEL_CHECK(state->open_decoder());
  return VideoReader(std::move(state));
}

Result<VideoSurvey> VideoReader::survey(const Path& file, const Monitor& monitor) {
  ORIEL_TRY(const VideoReader reader, open_file(file));
  const VideoSurvey survey = survey_stream(*reader.state_->demuxer, *reader.state_->stream, monitor);
  if (monitor.cancelled()) return fail(Errc::cancelled, "{}: cancelled", utf8(file));
  return survey;
}

Result<VideoReader> VideoReader::open_camera(const std::string& device) {
  auto state = std::make_unique<State>(device, true);
  const AVInputFormat* format = camera_format();
  if (format == nullptr)
    return fail(Errc::unavailable, "{}: cameras work only on Linux; use opentrack", device);
  AVFormatContext* context = avformat_alloc_context();
  if (context == nullptr) return state->broken(AVERROR(ENOMEM));
  context->flags |= AVFMT_FLAG_NONBLOCK;
  // Every webcam sends this size uncompressed at its full rate, and the face model has no use for more.
  AVDictionary* settings = nullptr;
  av_dict_parse_string(&settings, "video_size=640x480 framerate=60", "=", " ", 0);
  // It frees the context on failure.
  const int status = avformat_open_input(&context, device.c_str(), format, &settings);
  av_dict_free(&settings);
  state->demuxer.reset(context);
  if (status < 0) return state->broken(status);
  ORIEL_CHECK(state->open_decoder());
  return VideoReader(std::move(state));
}

Result<std::optional<VideoFrame>> VideoReader::next() {
  State& state = *state_;
  constexpr int most_failures = 1000;  // A decoder may fail without taking in any more.
  for (int failures = 0;;) {
    const int status = state.receive();
    if (status >= 0) break;
    if (status == AVERROR_EOF && state.last_s) return std::nullopt;
    if (status == AVERROR_EOF || failures > most_failures) return state.broken(status);
    if (status != AVERROR(EAGAIN)) {
      state.damaged = true;
      ++failures;
    } else if (state.is_camera) {
      ORIEL_TRY(const bool fed, state.feed_from_camera());
      if (!fed) return std::nullopt;
    } else {
      state.feed_from_file();
    }
  }
  state.damaged |= state.decoded->decode_error_flags != 0;
  VideoFrame frame{.orientation = orientation_of(*state.decoded)};
  const ColourTags tags = take_colour_tags(*state.decoded);
  const int bits = state.stored_bits();
  frame.own_pixels = {.space = tags.space(), .bits = bits > 10 ? 16 : bits > 8 ? 10 : 8};
  if (state.decoding.colour) ORIEL_CHECK(state.take_colour(tags, frame));
  if (state.decoding.levels) ORIEL_CHECK(state.take_levels(frame));
  state.stamp(frame);
  return frame;
}

double VideoReader::duration_s() const {
  return std::max(static_cast<double>(state_->demuxer->duration), 0.0) / AV_TIME_BASE;
}

bool VideoReader::damaged() const { return state_->damaged; }

std::vector<CameraDevice> list_cameras() {
  const AVInputFormat* format = camera_format();
  AVDeviceInfoList* list = nullptr;
  std::vector<CameraDevice> cameras;
  if (format != nullptr && avdevice_list_input_sources(format, nullptr, nullptr, &list) > 0)
    for (const AVDeviceInfo* device : std::span(list->devices, list->nb_devices))
      cameras.push_back({.device = device->device_name, .description = device->device_description});
  avdevice_free_list_devices(&list);
  std::ranges::sort(
      cameras, {}, [](const CameraDevice& camera) { return std::pair(camera.device.size(), camera.device); });
  return cameras;
}

std::optional<std::string> camera_device_called(const std::string& name) {
  if (!name.empty() && std::ranges::all_of(name, [](char c) { return c >= '0' && c <= '9'; }))
    return "/dev/video" + name;
  if (Path(name).parent_path() == "/dev" || name.starts_with("/dev/v4l/")) return name;
  return std::nullopt;
}

}  // namespace oriel
