#include "io/decode_video.hpp"

#include <cmath>
#include <stdexcept>

#include "io/video/libav.hpp"

extern "C" {
#include <libavutil/pixdesc.h>
}

namespace oriel::test {
namespace {

int require(int status) {
  if (status < 0) throw std::runtime_error(libav::describe(status));
  return status;
}

Image<Rgba8> to_rgb(const AVFrame& frame) {
  const auto sample = [&](int plane, int x, int y) {
    return frame.data[plane][y * frame.linesize[plane] + x];
  };
  const auto level = [](double value) {
    return static_cast<std::uint8_t>(std::lround(std::clamp(value, 0.0, 1.0) * 255));
  };
  Image<Rgba8> rgb({.width = frame.width, .height = frame.height});
  for (int y = 0; y < frame.height; ++y) {
    for (int x = 0; x < frame.width; ++x) {
      const double luma = (sample(0, x, y) - 16) / 219.0;
      const double blue = luma + 1.8556 * (sample(1, x / 2, y / 2) - 128) / 224;
      const double red = luma + 1.5748 * (sample(2, x / 2, y / 2) - 128) / 224;
      const double green = (luma - 0.2126 * red - 0.0722 * blue) / 0.7152;
      rgb(x, y) = {.r = level(red), .g = level(green), .b = level(blue), .a = 255};
    }
  }
  return rgb;
}

}  // namespace

DecodedVideo decode_video(const Path& path) {
  libav::Demuxer file;
  require(avformat_open_input(std::out_ptr(file), ("file:" + utf8(path)).c_str(), nullptr, nullptr));
  require(avformat_find_stream_info(file.get(), nullptr));
  const AVCodec* codec = nullptr;
  const AVStream& stream =
      *file->streams[require(av_find_best_stream(file.get(), AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0))];
  const AVCodecParameters& tags = *stream.codecpar;
  DecodedVideo video{.size = {.width = tags.width, .height = tags.height},
                     .codec = codec->name,
                     .pixel_format = av_get_pix_fmt_name(static_cast<AVPixelFormat>(tags.format)),
                     .range = av_color_range_name(tags.color_range),
                     .matrix = av_color_space_name(tags.color_space),
                     .primaries = av_color_primaries_name(tags.color_primaries),
                     .transfer = av_color_transfer_name(tags.color_trc),
                     .chroma_location = av_chroma_location_name(tags.chroma_location),
                     .rate = {stream.avg_frame_rate.num, stream.avg_frame_rate.den},
                     .duration_s = static_cast<double>(file->duration) / AV_TIME_BASE};

  const libav::Codec decoder(avcodec_alloc_context3(codec));
  require(avcodec_parameters_to_context(decoder.get(), &tags));
  decoder->err_recognition = AV_EF_EXPLODE;
  require(avcodec_open2(decoder.get(), codec, nullptr));
  const libav::Packet packet(av_packet_alloc());
  const libav::Frame frame(av_frame_alloc());
  for (bool more = true; more; av_packet_unref(packet.get())) {
    more = av_read_frame(file.get(), packet.get()) >= 0;
    require(avcodec_send_packet(decoder.get(), more ? packet.get() : nullptr));
    while (avcodec_receive_frame(decoder.get(), frame.get()) >= 0) {
      video.frames.push_back(to_rgb(*frame));
      video.times_s.push_back(static_cast<double>(frame->pts) * av_q2d(stream.time_base));
    }
  }
  return video;
}

}  // namespace oriel::test
