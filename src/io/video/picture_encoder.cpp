#include "io/video/picture_encoder.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/formatted.hpp"
#include "core/limits.hpp"
#include "io/video/colour_converter.hpp"
#include "io/video/encoder_settings.hpp"
#include "io/video/yuv.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/pixdesc.h>
}

namespace oriel {
namespace {

constexpr double min_fps = 0.01;

Result<> check_size(const Path& path, const VideoCodec& codec, Size size) {
  const auto [width, height] = size;
  const int least = codec.min_side_px;
  if (codec.needs_even_size && (width % 2 != 0 || height % 2 != 0))
    return fail(Errc::bad_option,
                "{}: {} video needs an even width and height, not {}x{}; try --size {}x{}, or VP9 (.webm) or "
                "numbered frames, which take any size",
                utf8(path), codec.name, width, height, std::max(width & ~1, least),
                std::max(height & ~1, least));
  if (std::min(width, height) < least)
    return fail(Errc::bad_option, "{}: {} video needs {} pixels a side, not {}x{}; raise --size", utf8(path),
                codec.name, least, width, height);
  if (std::max(width, height) > codec.max_side_px || size.area() > limits::output_area_px)
    return fail(Errc::too_large, "{}: {}x{} is past {} video's {} pixels a side or {} in all; lower --size",
                utf8(path), width, height, codec.name, codec.max_side_px, limits::output_area_px);
  return {};
}

Result<> check_options(const Path& path, const VideoFormat& format, const VideoCodec& codec,
                       const VideoOptions& options) {
  if (!std::ranges::contains(format.codecs, codec.id))
    return fail(Errc::bad_option, "{}: {} cannot hold {}; end the name in {}, or leave out --codec",
                utf8(path), format.extension, codec.name,
                video_encoders()[std::to_underlying(codec.id)].extensions);
  const std::string holder = formatted("{} in {}{}", codec.name, format.extension,
                                       options.hardware.empty() ? "" : " from a hardware encoder");
  ORIEL_CHECK(check_holds(path, holder, video_limits(format, options), options.pixels));
  ORIEL_CHECK(check_size(path, codec, options.size));
  if (const double fps = options.fps.value_or(default_fps);
      std::isnan(fps) || fps < min_fps || fps > codec.max_fps)
    return fail(Errc::bad_option, "--fps must be from {} to {} for {}, not {}", min_fps, codec.max_fps,
                codec.name, fps);
  const double crf = options.crf.value_or(0);
  if (codec.max_crf > 0 && (std::isnan(crf) || crf < 0 || crf > codec.max_crf))
    return fail(Errc::bad_option, "--crf must be from 0 to {} for {}, not {}", codec.max_crf, codec.name,
                crf);
  if (!options.encoder_preset.empty() && !std::ranges::contains(encoder_presets, options.encoder_preset))
    return fail(Errc::bad_option, "there is no --encoder-preset '{}'; choose one of {:n:s}",
                options.encoder_preset, encoder_presets);
  if (!options.hardware.empty() && codec.hardware_family.empty())
    return fail(Errc::bad_option, "{}: {} has no hardware encoder; leave out --hardware-encoder", utf8(path),
                codec.name);
  return {};
}

AVRational exact_rate(double fps) {
  for (const int nominal : {24, 30, 48, 60, 120}) {
    const AVRational ntsc{.num = nominal * 1000, .den = 1001};
    if (std::abs(av_q2d(ntsc) - fps) < 0.005) return ntsc;
  }
  return av_d2q(fps, 100'000);
}

/// VA-API takes only frames that are already on its device.
int attach_vaapi_frames(AVCodecContext& encoder) {
  std::unique_ptr<AVBufferRef, libav::Deleter<av_buffer_unref>> device;
  const int status =
      av_hwdevice_ctx_create(std::out_ptr(device), AV_HWDEVICE_TYPE_VAAPI, nullptr, nullptr, 0);
  if (status < 0) return status;
  encoder.hw_frames_ctx = av_hwframe_ctx_alloc(device.get());
  if (encoder.hw_frames_ctx == nullptr) return AVERROR(ENOMEM);
  auto& pool = *reinterpret_cast<AVHWFramesContext*>(encoder.hw_frames_ctx->data);
  pool.sw_format = encoder.pix_fmt;
  pool.format = encoder.pix_fmt = AV_PIX_FMT_VAAPI;
  pool.width = encoder.width;
  pool.height = encoder.height;
  return av_hwframe_ctx_init(encoder.hw_frames_ctx);
}

Yuv420View planes_of(const AVFrame& frame) {
  const Size full{.width = frame.width, .height = frame.height};
  const Size half{.width = frame.width / 2, .height = frame.height / 2};
  return {.y = {frame.data[0], full, frame.linesize[0]},
          .cb = {frame.data[1], half, frame.linesize[1]},
          .cr = {frame.data[2], half, frame.linesize[2]}};
}

/// As libav packs both its RGB32 pixels and its palettes.
std::uint32_t argb(Rgba8 c) {
  return unsigned{c.a} << 24U | static_cast<unsigned>(c.r << 16 | c.g << 8 | c.b);
}
std::uint32_t opaque_argb(Rgba8 c) { return 0xFF000000U | argb(c); }

AVPixelFormat stored_format(const VideoCodec& codec, const VideoOptions& options) {
  const bool deep = std::min(options.pixels.bits, codec.limits.most_bits) > codec.limits.least_bits;
  if (!options.hardware.empty()) return deep ? AV_PIX_FMT_P010 : AV_PIX_FMT_NV12;
  std::string name = codec.pixel_format;
  if (options.pixels.alpha && name.starts_with("yuv")) name.insert(3, "a");
  return av_get_pix_fmt((deep ? name + "10" : name).c_str());
}

}  // namespace

Result<PictureEncoder> PictureEncoder::open(const Path& path, const VideoFormat& format,
                                            const VideoOptions& options) {
  const VideoCodec& codec = chosen_codec(format, options);
  ORIEL_CHECK(check_options(path, format, codec, options));
  const bool hardware = !options.hardware.empty();
  // The plain encoder's frames are laid over one another, so what is transparent would leave a trail.
  const char* const software =
      codec.id == CodecId::webp && options.pixels.alpha ? "libwebp_anim" : codec.encoder;
  const std::string name = hardware ? formatted("{}_{}", codec.hardware_family, options.hardware) : software;
  const AVCodec* implementation = avcodec_find_encoder_by_name(name.c_str());
  const AVOutputFormat* container = av_guess_format(format.muxer, nullptr, nullptr);
  if (implementation == nullptr || container == nullptr)
    return fail(Errc::unavailable, "{}: this build of FFmpeg lacks {}; {}", utf8(path),
                container == nullptr ? format.muxer : name,
                hardware ? "leave out --hardware-encoder" : "`oriel doctor` lists the encoders");

  PictureEncoder encoder;
  encoder.encoder_.reset(avcodec_alloc_context3(implementation));
  if (!encoder.encoder_ || !encoder.frame_ || !encoder.scaler_) throw std::bad_alloc();
  if ((container->flags & AVFMT_GLOBALHEADER) != 0) encoder.encoder_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  if (const int status = encoder.start(*implementation, codec, options); status < 0)
    return fail(Errc::unavailable, "{}: the encoder {} did not start ({}); {}", utf8(path), name,
                libav::describe(status),
                hardware ? "it needs its graphics card and driver, and a size that they take; leave out "
                           "--hardware-encoder to encode in software"
                         : "try a smaller --size");
  return encoder;
}

int PictureEncoder::start(const AVCodec& implementation, const VideoCodec& codec,
                          const VideoOptions& options) {
  AVCodecContext& encoder = *encoder_;
  frame_->width = encoder.width = options.size.width;
  frame_->height = encoder.height = options.size.height;
  encoder.sample_aspect_ratio = {.num = 1, .den = 1};
  encoder.framerate = exact_rate(options.fps.value_or(default_fps));
  // Every usual rate has a whole number of these ticks to a frame.
  encoder.time_base =
      options.variable_rate ? AVRational{.num = 1, .den = 120'000} : av_inv_q(encoder.framerate);
  frame_->format = encoder.pix_fmt = stored_format(codec, options);
  keeps_alpha_ = options.pixels.alpha;
  if (codec.id != CodecId::gif && codec.id != CodecId::webp) {
    frame_->color_range = encoder.color_range = AVCOL_RANGE_MPEG;
    const ColourTags tags = tags_of(options.pixels.space);
    frame_->colorspace = encoder.colorspace =
        tags.primaries == AVCOL_PRI_BT2020 ? AVCOL_SPC_BT2020_NCL : AVCOL_SPC_BT709;
    frame_->color_primaries = encoder.color_primaries = static_cast<AVColorPrimaries>(tags.primaries);
    // Editors and players expect video's own curve, and browsers show that as sRGB's.
    frame_->color_trc = encoder.color_trc = tags.transfer == AVCOL_TRC_IEC61966_2_1
                                                ? AVCOL_TRC_BT709
                                                : static_cast<AVColorTransferCharacteristic>(tags.transfer);
    frame_->chroma_location = encoder.chroma_sample_location = AVCHROMA_LOC_LEFT;
  }
  encoder.field_order = AV_FIELD_PROGRESSIVE;
  encoder.thread_count = 0;  // As many as there are cores.
  encoder.bit_rate = 0;      // Quality alone decides.
  scaler_->flags = SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INP;

  AVDictionary* settings = nullptr;
  int status = av_dict_parse_string(&settings, encoder_settings(codec, options).c_str(), "=", ",", 0);
  if (status >= 0 && options.hardware == "vaapi") status = attach_vaapi_frames(encoder);
  if (status >= 0) status = avcodec_open2(&encoder, &implementation, &settings);
  av_dict_free(&settings);
  return status < 0 ? status : av_frame_get_buffer(frame_.get(), 0);
}

bool PictureEncoder::takes_yuv() const {
  return frame_->format == AV_PIX_FMT_YUV420P && frame_->colorspace == AVCOL_SPC_BT709 &&
         frame_->width % 2 == 0 && frame_->height % 2 == 0;
}

template <class Pixel>
int PictureEncoder::convert_with_libav(ImageView<const Pixel> pixels, AVPixelFormat format) {
  // A copy, since libswscale may read a little past the end of a row.
  const libav::Frame rgb(av_frame_alloc());
  if (!rgb) return AVERROR(ENOMEM);
  rgb->format = format;
  rgb->width = frame_->width;
  rgb->height = frame_->height;
  rgb->color_primaries = frame_->color_primaries;
  rgb->color_trc = frame_->color_trc;
  if (const int status = av_frame_get_buffer(rgb.get(), 0); status < 0) return status;
  const ImageView copied(reinterpret_cast<Pixel*>(rgb->data[0]), pixels.size(),
                         rgb->linesize[0] / std::ptrdiff_t{sizeof(Pixel)});
  for (int y = 0; y < pixels.height(); ++y) std::copy_n(pixels.row(y), pixels.width(), copied.row(y));
  return sws_scale_frame(scaler_.get(), frame_.get(), rgb.get());
}

int PictureEncoder::convert(ImageView<const Rgba8> pixels) {
  AVFrame& frame = *frame_;
  if (takes_yuv()) {
    to_yuv420(pixels, planes_of(frame));
  } else if (frame.format == AV_PIX_FMT_PAL8) {
    palette_.map(pixels, {frame.data[0], pixels.size(), frame.linesize[0]});
    std::array<std::uint32_t, AVPALETTE_COUNT>
        table{};  // A clear entry lets the encoder skip unchanged pixels.
    std::ranges::transform(palette_.colours(), table.begin(), opaque_argb);
    std::memcpy(frame.data[1], table.data(), sizeof table);
  } else if (frame.format == AV_PIX_FMT_RGB32) {
    const ImageView packed(reinterpret_cast<std::uint32_t*>(frame.data[0]), pixels.size(),
                           frame.linesize[0] / 4);
    for (int y = 0; y < frame.height; ++y)
      std::transform(pixels.row(y), pixels.row(y) + frame.width, packed.row(y),
                     keeps_alpha_ ? argb : opaque_argb);
  } else {
    return convert_with_libav(pixels, AV_PIX_FMT_RGB0);
  }
  return 0;
}

int PictureEncoder::convert(ImageView<const Rgba16> pixels) {
  // Codecs mix the colours of neighbours, whatever their alpha.
  Image<Rgba16> bled;
  if (keeps_alpha_) {
    bled = Image<Rgba16>(pixels);
    bleed(bled.view());
    pixels = bled;
  }
  const bool is_narrow =
      takes_yuv() || frame_->format == AV_PIX_FMT_PAL8 || frame_->format == AV_PIX_FMT_RGB32;
  return is_narrow ? convert(narrowed(pixels)) : convert_with_libav(pixels, AV_PIX_FMT_RGBA64);
}

int PictureEncoder::send(ImageView<const Rgba8> pixels, std::int64_t stamp) {
  if (keeps_alpha_) return send(widened(pixels), stamp);
  int status = av_frame_make_writable(frame_.get());
  if (status >= 0) status = convert(pixels);
  return status < 0 ? status : send_frame(stamp);
}

int PictureEncoder::send(ImageView<const Rgba16> pixels, std::int64_t stamp) {
  int status = av_frame_make_writable(frame_.get());
  if (status >= 0) status = convert(pixels);
  return status < 0 ? status : send_frame(stamp);
}

int PictureEncoder::send(const Yuv420Frame& planes, std::int64_t stamp) {
  if (const int status = av_frame_make_writable(frame_.get()); status < 0) return status;
  copy_planes(planes, planes_of(*frame_));
  return send_frame(stamp);
}

int PictureEncoder::send_frame(std::int64_t stamp) {
  frame_->pts = stamp;
  if (encoder_->hw_frames_ctx == nullptr) return avcodec_send_frame(context(), frame_.get());

  const libav::Frame uploaded(av_frame_alloc());
  int status = uploaded ? av_hwframe_get_buffer(encoder_->hw_frames_ctx, uploaded.get(), 0) : AVERROR(ENOMEM);
  if (status >= 0) status = av_hwframe_transfer_data(uploaded.get(), frame_.get(), 0);
  if (status >= 0) status = av_frame_copy_props(uploaded.get(), frame_.get());
  return status < 0 ? status : avcodec_send_frame(context(), uploaded.get());
}

}  // namespace oriel
