#include "io/video/rescaler.hpp"

#include "io/video/libav.hpp"

namespace oriel {

struct Rescaler::State {
  libav::Scaler scaler{sws_alloc_context()};
  libav::Frame from{av_frame_alloc()};
  libav::Frame to{av_frame_alloc()};

  template <class Pixel>
  Result<ImageView<const Pixel>> rescale(ImageView<const Pixel> picture, Size size);
};

Rescaler::Rescaler() : state_(std::make_unique<State>()) {}
Rescaler::Rescaler(Rescaler&&) noexcept = default;
Rescaler& Rescaler::operator=(Rescaler&&) noexcept = default;
Rescaler::~Rescaler() = default;

template <class Pixel>
Result<ImageView<const Pixel>> Rescaler::State::rescale(ImageView<const Pixel> picture, Size size) {
  if (picture.size() == size) return picture;
  // libav may read past the end of a row, so the picture is copied into a frame with its padding.
  const auto allocate = [](const libav::Frame& frame, Size wanted) {
    if (!frame) return false;
    if (Size{frame->width, frame->height} == wanted) return true;
    av_frame_unref(frame.get());
    frame->format = std::same_as<Pixel, Rgba8> ? AV_PIX_FMT_RGB0 : AV_PIX_FMT_RGBA64;
    frame->width = wanted.width;
    frame->height = wanted.height;
    return av_frame_get_buffer(frame.get(), 0) >= 0;
  };
  const auto pixels_of = [](const AVFrame& frame) {
    return ImageView(reinterpret_cast<Pixel*>(frame.data[0]), {frame.width, frame.height},
                     frame.linesize[0] / std::ptrdiff_t{sizeof(Pixel)});
  };
  int status = AVERROR(ENOMEM);
  if (scaler && allocate(from, picture.size()) && allocate(to, size)) {
    for (int y = 0; y < picture.height(); ++y)
      std::copy_n(picture.row(y), picture.width(), pixels_of(*from).row(y));
    scaler->flags = SWS_BICUBIC | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP;
    status = sws_scale_frame(scaler.get(), to.get(), from.get());
  }
  if (status < 0)
    return fail(Errc::too_large, "a frame of {}x{} cannot be resized to {}x{} ({}); give another --size",
                picture.width(), picture.height(), size.width, size.height, libav::describe(status));
  return pixels_of(*to);
}

Result<ImageView<const Rgba8>> Rescaler::operator()(ImageView<const Rgba8> picture, Size size) {
  return state_->rescale(picture, size);
}

Result<ImageView<const Rgba16>> Rescaler::operator()(ImageView<const Rgba16> picture, Size size) {
  return state_->rescale(picture, size);
}

}  // namespace oriel
