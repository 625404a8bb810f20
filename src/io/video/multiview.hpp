#pragma once

#include "io/video/libav.hpp"

// MV-HEVC, which holds the two eyes of Apple's spatial video. Private to this module.

namespace oriel {

/// Whether the stream's header names two views. It decodes nothing.
[[nodiscard]] bool has_two_views(const AVStream& stream);

/// Stands between a decoder that gives both views and its reader, and puts them side by side. The left eye
/// comes first if the stream says which that is, and otherwise the base view.
class ViewJoiner {
 public:
  /// As avcodec_receive_frame. A view whose partner is lost stands for both.
  [[nodiscard]] int receive(AVCodecContext& decoder, AVFrame& frame);

 private:
  libav::Frame first_{av_frame_alloc()};  ///< Until its partner has come.
  libav::Frame second_{av_frame_alloc()};
};

}  // namespace oriel
