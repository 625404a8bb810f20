#pragma once

#include "io/video/libav.hpp"

extern "C" {
#include <libavfilter/avfilter.h>
}

namespace oriel {

/// Stands between a decoder and its reader, and makes one whole picture of each interlaced frame. Video that
/// is not interlaced goes straight through. Private to this module.
class Deinterlacer {
 public:
  /// As avcodec_receive_frame. Frames keep their stamps.
  [[nodiscard]] int receive(AVCodecContext& decoder, AVFrame& frame);

 private:
  int start(const AVFrame& first, AVRational time_base);
  int send(AVFrame& frame);
  int take_next(AVCodecContext& decoder, AVFrame& frame);

  std::unique_ptr<AVFilterGraph, libav::Deleter<avfilter_graph_free>> graph_;
  AVFilterContext* source_ = nullptr;
  AVFilterContext* sink_ = nullptr;
  std::array<int, 3> shape_{};              ///< The width, height and format that the graph takes.
  libav::Frame waiting_{av_frame_alloc()};  ///< A frame of another shape, until the graph is empty.
};

}  // namespace oriel
