#include "io/video/deinterlacer.hpp"

#include "core/formatted.hpp"

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

namespace oriel {
namespace {

std::array<int, 3> shape_of(const AVFrame& frame) { return {frame.width, frame.height, frame.format}; }

bool has_fields(const AVFrame& frame) {
  constexpr int least_side_px = 8;  // The filter refuses planes of only a few lines.
  return (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0 &&
         std::min(frame.width, frame.height) >= least_side_px;
}

}  // namespace

int Deinterlacer::start(const AVFrame& first, AVRational time_base) {
  graph_.reset(avfilter_graph_alloc());
  if (!graph_) return AVERROR(ENOMEM);
  shape_ = shape_of(first);
  // bwdif halves the time base, and settb puts it back.
  const std::string filters = formatted(
      "buffer@in=video_size={0}x{1}:pix_fmt={2}:colorspace={3}:range={4}:time_base={5}/{6},"
      "bwdif=mode=send_frame:deint=interlaced,settb={5}/{6},buffersink@out",
      first.width, first.height, first.format, static_cast<int>(first.colorspace),
      static_cast<int>(first.color_range), time_base.num, time_base.den);
  if (const int status = avfilter_graph_parse_ptr(graph_.get(), filters.c_str(), nullptr, nullptr, nullptr);
      status < 0)
    return status;
  source_ = avfilter_graph_get_filter(graph_.get(), "buffer@in");
  sink_ = avfilter_graph_get_filter(graph_.get(), "buffersink@out");
  return avfilter_graph_config(graph_.get(), nullptr);
}

int Deinterlacer::send(AVFrame& frame) {
  if (shape_of(frame) == shape_) return av_buffersrc_add_frame(source_, &frame);
  av_frame_move_ref(waiting_.get(), &frame);
  return av_buffersrc_add_frame(source_, nullptr);
}

int Deinterlacer::take_next(AVCodecContext& decoder, AVFrame& frame) {
  if (waiting_->width == 0) return avcodec_receive_frame(&decoder, &frame);
  av_frame_move_ref(&frame, waiting_.get());
  return 0;
}

int Deinterlacer::receive(AVCodecContext& decoder, AVFrame& frame) {
  if (!waiting_) return AVERROR(ENOMEM);
  while (true) {
    av_frame_unref(&frame);
    int status = graph_ ? av_buffersink_get_frame(sink_, &frame) : AVERROR_EOF;
    if (status >= 0) return status;
    if (status != AVERROR(EAGAIN)) graph_.reset();

    status = take_next(decoder, frame);
    if (status == AVERROR_EOF && graph_) {
      status = av_buffersrc_add_frame(source_, nullptr);
    } else if (status < 0 || (!graph_ && !has_fields(frame))) {
      return status;
    } else {
      status = graph_ ? 0 : start(frame, decoder.pkt_timebase);
      if (status >= 0) status = send(frame);
    }
    if (status < 0) {
      graph_.reset();
      return status;
    }
  }
}

}  // namespace oriel
