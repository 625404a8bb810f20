#include "io/video/video_writer.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <utility>

#include "core/limits.hpp"
#include "core/staged_file.hpp"
#include "io/video/libav.hpp"
#include "io/video/yuv.hpp"

namespace oriel {
namespace {

constexpr double min_fps = 0.01;
constexpr double max_fps = 1000;  // Matroska counts in milliseconds.

Result<> check_options(const Path& path, const VideoCodec& codec, const VideoOptions& options) {
  const auto [width, height] = options.size;
  if (width < 2 || height < 2 || width % 2 != 0 || height % 2 != 0)
    return fail(Errc::bad_option, "{}: video needs an even width and height, not {}x{}; try --size {}x{}",
                utf8(path), width, height, std::max(width & ~1, 2), std::max(height & ~1, 2));
  if (std::max(width, height) > codec.max_side_px || options.size.area() > limits::output_area_px)
    return fail(Errc::too_large, "{}: {}x{} is past {} video's {} pixels a side or {} in all; lower --size",
                utf8(path), width, height, codec.name, codec.max_side_px, limits::output_area_px);
  if (std::isnan(options.fps) || options.fps < min_fps || options.fps > max_fps)
    return fail(Errc::bad_option, "--fps must be from {} to {}, not {}", min_fps, max_fps, options.fps);
  if (codec.max_crf > 0 && (std::isnan(options.crf) || options.crf < 0 || options.crf > codec.max_crf))
    return fail(Errc::bad_option, "--crf must be from 0 to {} for {}, not {}", codec.max_crf, codec.name,
                options.crf);
  if (!codec.presets.empty() && !std::ranges::contains(codec.presets, options.encoder_preset))
    return fail(Errc::bad_option, "{} has no --encoder-preset '{}'; choose one of {:n:s}", codec.name,
                options.encoder_preset, codec.presets);
  return {};
}

AVRational exact_rate(double fps) {
  for (const int nominal : {24, 30, 48, 60, 120}) {
    const AVRational ntsc{.num = nominal * 1000, .den = 1001};
    if (std::abs(av_q2d(ntsc) - fps) < 0.005) return ntsc;
  }
  return av_d2q(fps, 100'000);
}

Result<libav::Codec> open_encoder(const Path& path, const VideoFormat& format, const VideoOptions& options) {
  const VideoCodec& codec = *format.codec;
  const AVCodec* implementation = avcodec_find_encoder_by_name(codec.encoder);
  const AVOutputFormat* container = av_guess_format(format.muxer, nullptr, nullptr);
  libav::Codec encoder(avcodec_alloc_context3(implementation));
  if (implementation == nullptr || container == nullptr || !encoder)
    return fail(Errc::unavailable,
                "{}: this build of FFmpeg lacks {} or {}; `oriel doctor` lists the encoders", utf8(path),
                codec.encoder, format.muxer);

  encoder->width = options.size.width;
  encoder->height = options.size.height;
  encoder->sample_aspect_ratio = {.num = 1, .den = 1};
  encoder->framerate = exact_rate(options.fps);
  encoder->time_base = av_inv_q(encoder->framerate);
  encoder->pix_fmt = AV_PIX_FMT_YUV420P;
  encoder->color_range = AVCOL_RANGE_MPEG;
  encoder->colorspace = AVCOL_SPC_BT709;
  encoder->color_primaries = AVCOL_PRI_BT709;
  encoder->color_trc = AVCOL_TRC_BT709;
  encoder->chroma_sample_location = AVCHROMA_LOC_LEFT;
  encoder->field_order = AV_FIELD_PROGRESSIVE;
  encoder->thread_count = 0;  // As many as there are cores.
  if ((container->flags & AVFMT_GLOBALHEADER) != 0) encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;

  int status = 0;
  if (codec.max_crf > 0) status = av_opt_set_double(encoder->priv_data, "crf", options.crf, 0);
  if (status >= 0 && !codec.presets.empty())
    status = av_opt_set(encoder->priv_data, "preset", options.encoder_preset.c_str(), 0);
  if (status >= 0) status = avcodec_open2(encoder.get(), implementation, nullptr);
  if (status < 0)
    return fail(Errc::unavailable, "{}: the {} encoder did not start ({}); try a smaller --size", utf8(path),
                codec.name, libav::describe(status));
  return encoder;
}

Yuv420View planes_of(const AVFrame& frame) {
  const Size full{.width = frame.width, .height = frame.height};
  const Size half{.width = frame.width / 2, .height = frame.height / 2};
  return {.y = {frame.data[0], full, frame.linesize[0]},
          .cb = {frame.data[1], half, frame.linesize[1]},
          .cr = {frame.data[2], half, frame.linesize[2]}};
}

}  // namespace

struct VideoWriter::State {
  StagedFile file;  // First, so that it is removed only after the muxer has closed it.
  libav::Codec encoder;
  libav::Muxer muxer;
  libav::Frame frame{av_frame_alloc()};
  libav::Packet packet{av_packet_alloc()};
  std::int64_t frame_count = 0;

  /// Turns a libav status into a Result.
  [[nodiscard]] Result<> check(int status) const {
    if (status >= 0) return {};
    return fail(
        Errc::io_failed, "{}: cannot be written ({}); {}", utf8(file.destination()), libav::describe(status),
        status == AVERROR(ENOMEM) ? "try a smaller --size" : "free some space or choose another disk");
  }

  [[nodiscard]] Result<> check_allocated(const void* object) const {
    return check(object == nullptr ? AVERROR(ENOMEM) : 0);
  }

  [[nodiscard]] Result<> start_file(const VideoFormat& format) {
    // Without the protocol, a folder with a colon in its name would be taken for an address.
    const std::string url = "file:" + utf8(file.path());
    ORIEL_CHECK(
        check(avformat_alloc_output_context2(std::out_ptr(muxer), nullptr, format.muxer, url.c_str())));
    ORIEL_CHECK(check(av_set_options_string(muxer->priv_data, format.muxer_options, "=", ":")));
    AVStream* stream = avformat_new_stream(muxer.get(), nullptr);
    ORIEL_CHECK(check_allocated(stream));
    stream->time_base = encoder->time_base;
    stream->avg_frame_rate = encoder->framerate;
    stream->sample_aspect_ratio = encoder->sample_aspect_ratio;
    ORIEL_CHECK(check(avcodec_parameters_from_context(stream->codecpar, encoder.get())));
    ORIEL_CHECK(check(avio_open(&muxer->pb, url.c_str(), AVIO_FLAG_WRITE)));
    return check(avformat_write_header(muxer.get(), nullptr));
  }

  [[nodiscard]] Result<> allocate_frame() const {
    ORIEL_CHECK(check_allocated(frame.get()));
    ORIEL_CHECK(check_allocated(packet.get()));
    frame->format = encoder->pix_fmt;
    frame->width = encoder->width;
    frame->height = encoder->height;
    frame->color_range = encoder->color_range;
    frame->colorspace = encoder->colorspace;
    return check(av_frame_get_buffer(frame.get(), 0));
  }

  /// Hands the encoder a frame, or null for the end, and writes the packets that it has ready.
  [[nodiscard]] Result<> encode(const AVFrame* next) const {
    ORIEL_CHECK(check(avcodec_send_frame(encoder.get(), next)));
    while (true) {
      const int status = avcodec_receive_packet(encoder.get(), packet.get());
      if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return {};
      ORIEL_CHECK(check(status));
      packet->duration = 1;  // Or the clip would end as its last frame begins.
      av_packet_rescale_ts(packet.get(), encoder->time_base, muxer->streams[0]->time_base);
      ORIEL_CHECK(check(av_interleaved_write_frame(muxer.get(), packet.get())));
    }
  }
};

Result<VideoWriter> VideoWriter::open(const Path& path, const VideoOptions& options) {
  const VideoFormat* format = video_format_of(path);
  if (format == nullptr)
    return fail(Errc::bad_option, "{}: is not a video's name; end it in one of {}", utf8(path),
                video_extensions());
  ORIEL_CHECK(check_options(path, *format->codec, options));

  libav::silence();
  ORIEL_TRY(StagedFile file, StagedFile::create(path));
  ORIEL_TRY(libav::Codec encoder, open_encoder(path, *format, options));
  auto state = std::make_unique<State>(std::move(file), std::move(encoder));
  ORIEL_CHECK(state->allocate_frame());
  ORIEL_CHECK(state->start_file(*format));
  return VideoWriter(std::move(state));
}

VideoWriter::VideoWriter(std::unique_ptr<State> state) : state_(std::move(state)) {}
VideoWriter::VideoWriter(VideoWriter&&) noexcept = default;
VideoWriter& VideoWriter::operator=(VideoWriter&&) noexcept = default;
VideoWriter::~VideoWriter() = default;

Size VideoWriter::size() const { return {.width = state_->frame->width, .height = state_->frame->height}; }

const Path& VideoWriter::path() const { return state_->file.destination(); }

Result<> VideoWriter::write(ImageView<const Rgba8> pixels) {
  assert(pixels.size() == size());
  AVFrame* frame = state_->frame.get();
  ORIEL_CHECK(state_->check(av_frame_make_writable(frame)));
  to_yuv420(pixels, planes_of(*frame));
  frame->pts = state_->frame_count++;
  return state_->encode(frame);
}

Result<> VideoWriter::finish() {
  if (state_->frame_count == 0)
    return fail(Errc::bad_option, "{}: a video needs at least one frame; raise --duration or --fps",
                utf8(path()));
  ORIEL_CHECK(state_->encode(nullptr));
  ORIEL_CHECK(state_->check(av_write_trailer(state_->muxer.get())));
  ORIEL_CHECK(state_->check(avio_closep(&state_->muxer->pb)));
  return state_->file.commit();
}

}  // namespace oriel
