#pragma once

#include "io/video/libav.hpp"
#include "io/video/palette.hpp"
#include "io/video/video_sink.hpp"

namespace oriel {

/// A video encoder and the conversion of pixels for it. Private to this module.
class PictureEncoder {
 public:
  /// Checks the options against the codec. `path` is for messages.
  [[nodiscard]] static Result<PictureEncoder> open(const Path& path, const VideoFormat& format,
                                                   const VideoOptions& options);

  [[nodiscard]] AVCodecContext* context() const { return encoder_.get(); }

  /// `stamp` is in the context's time base. Returns libav's status.
  [[nodiscard]] int send(ImageView<const Rgba8> pixels, std::int64_t stamp);
  [[nodiscard]] int send(ImageView<const Rgba16> pixels, std::int64_t stamp);
  /// Requires `takes_yuv`.
  [[nodiscard]] int send(const Yuv420Frame& planes, std::int64_t stamp);
  [[nodiscard]] bool takes_yuv() const;

 private:
  int start(const AVCodec& implementation, const VideoCodec& codec, const VideoOptions& options);
  int convert(ImageView<const Rgba8> pixels);
  int convert(ImageView<const Rgba16> pixels);
  template <class Pixel>
  int convert_with_libav(ImageView<const Pixel> pixels, AVPixelFormat format);
  int send_frame(std::int64_t stamp);

  bool keeps_alpha_ = false;
  libav::Codec encoder_;
  libav::Frame frame_{av_frame_alloc()};
  libav::Scaler scaler_{sws_alloc_context()};
  PaletteMapper palette_;
};

}  // namespace oriel
