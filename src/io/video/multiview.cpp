#include "io/video/multiview.hpp"

#include <utility>

extern "C" {
#include <libavutil/imgutils.h>
}

namespace oriel {
namespace {

template <class Tag>
const Tag* frame_tag(const AVFrame& frame, AVFrameSideDataType type) {
  const AVFrameSideData* side = av_frame_get_side_data(&frame, type);
  return side != nullptr && side->size >= sizeof(Tag) ? reinterpret_cast<const Tag*>(side->data) : nullptr;
}

int view_id_of(const AVFrame& frame) {
  const int* id = frame_tag<int>(frame, AV_FRAME_DATA_VIEW_ID);
  return id != nullptr ? *id : 0;
}

bool is_right_eye(const AVFrame& frame) {
  const auto* tag = frame_tag<AVStereo3D>(frame, AV_FRAME_DATA_STEREO3D);
  return tag != nullptr && tag->view == AV_STEREO3D_VIEW_RIGHT;
}

bool are_partners(const AVFrame& a, const AVFrame& b) {
  return view_id_of(a) != view_id_of(b) && a.pts == b.pts && a.format == b.format && a.width == b.width &&
         a.height == b.height;
}

int join_views(const AVFrame& base, const AVFrame& other, AVFrame& both) {
  av_frame_unref(&both);
  both.format = base.format;
  both.width = 2 * base.width;
  both.height = base.height;
  if (const int status = av_frame_get_buffer(&both, 0); status < 0) return status;
  const auto format = static_cast<AVPixelFormat>(base.format);
  std::array<std::uint8_t*, 4> planes{both.data[0], both.data[1], both.data[2], both.data[3]};
  for (const AVFrame* eye : is_right_eye(base) ? std::array{&other, &base} : std::array{&base, &other}) {
    av_image_copy2(planes.data(), both.linesize, eye->data, eye->linesize, format, eye->width, eye->height);
    for (int i = 0; i < std::ssize(planes); ++i)
      if (planes[i] != nullptr) planes[i] += av_image_get_linesize(format, eye->width, i);
  }
  return av_frame_copy_props(&both, &base);
}

}  // namespace

bool has_two_views(const AVStream& stream) {
  if (stream.codecpar->codec_id != AV_CODEC_ID_HEVC) return false;
  // A decoder lists the views as it opens. A layer of alpha has the number of the view that it belongs to.
  const libav::Codec decoder(avcodec_alloc_context3(avcodec_find_decoder(AV_CODEC_ID_HEVC)));
  std::array<std::int64_t, 2> ids{};
  return decoder && avcodec_parameters_to_context(decoder.get(), stream.codecpar) >= 0 &&
         avcodec_open2(decoder.get(), nullptr, nullptr) >= 0 &&
         av_opt_get_array(decoder.get(), "view_ids_available", AV_OPT_SEARCH_CHILDREN, 0, ids.size(),
                          AV_OPT_TYPE_INT64, ids.data()) >= 0 &&
         ids[0] != ids[1];
}

int ViewJoiner::receive(AVCodecContext& decoder, AVFrame& frame) {
  if (!first_ || !second_) return AVERROR(ENOMEM);
  if (first_->buf[0] == nullptr)
    if (const int status = avcodec_receive_frame(&decoder, first_.get()); status < 0) return status;
  const int status = avcodec_receive_frame(&decoder, second_.get());
  if (status < 0 && status != AVERROR_EOF) return status;
  const bool is_pair = status >= 0 && are_partners(*first_, *second_);
  const int joined = join_views(*first_, is_pair ? *second_ : *first_, frame);
  av_frame_unref(first_.get());
  if (is_pair) {
    av_frame_unref(second_.get());
  } else {
    std::swap(first_, second_);
    frame.decode_error_flags |= FF_DECODE_ERROR_MISSING_REFERENCE;
  }
  return joined;
}

}  // namespace oriel
