#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <string>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libavutil/spherical.h>
#include <libavutil/stereo3d.h>
#include <libswscale/swscale.h>
}

/// Ownership and errors for libav's C interface. Private to this module.
namespace oriel::libav {

/// libav frees most things through a pointer to their pointer.
template <auto Free>
struct Deleter {
  template <class T>
  void operator()(T* object) const {
    Free(&object);
  }
};

inline void free_muxer(AVFormatContext** muxer) {
  avio_closep(&(*muxer)->pb);
  avformat_free_context(*muxer);
}

using Codec = std::unique_ptr<AVCodecContext, Deleter<avcodec_free_context>>;
using Demuxer = std::unique_ptr<AVFormatContext, Deleter<avformat_close_input>>;
using Scaler = std::unique_ptr<SwsContext, Deleter<sws_free_context>>;
using Frame = std::unique_ptr<AVFrame, Deleter<av_frame_free>>;
using Muxer = std::unique_ptr<AVFormatContext, Deleter<free_muxer>>;
using Packet = std::unique_ptr<AVPacket, Deleter<av_packet_free>>;

/// libav would print to stderr, but errors here are returned.
inline void silence() {
  static std::once_flag silenced;
  std::call_once(silenced, av_log_set_level, AV_LOG_QUIET);
}

/// Deep video with BT.2020's matrix is nearly always HDR, and a conversion often drops just its other tags.
[[nodiscard]] inline bool is_untagged_hdr(AVColorSpace matrix, AVColorTransferCharacteristic transfer,
                                          int format) {
  const AVPixFmtDescriptor* pixels = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(format));
  return matrix == AVCOL_SPC_BT2020_NCL && transfer == AVCOL_TRC_UNSPECIFIED && pixels != nullptr &&
         pixels->comp[0].depth > 8;
}

[[nodiscard]] inline std::string describe(int status) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(status, text.data(), text.size());
  return text.data();
}

}  // namespace oriel::libav
