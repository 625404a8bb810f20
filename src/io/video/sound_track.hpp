#pragma once

#include <functional>
#include <vector>

#include "io/video/libav.hpp"
#include "io/video/video_sink.hpp"

extern "C" {
#include <libavutil/audio_fifo.h>
#include <libswresample/swresample.h>
}

namespace oriel {

/// Carries sound from a file into a muxer, a little at a time. Private to this module.
class SoundTrack {
 public:
  /// Takes a packet that is ready for the muxer.
  using Write = std::function<Result<>(AVPacket*)>;

  /// Adds a stream for each track to `muxer`, whose header is not yet written.
  [[nodiscard]] static Result<std::vector<std::unique_ptr<SoundTrack>>> open_all(const Sound& sound,
                                                                                 const VideoFormat& format,
                                                                                 AVFormatContext& muxer,
                                                                                 const Write& write);

  /// Writes the sound that is over by `time_s` of the clip. With `last`, writes up to then and ends the
  /// track.
  [[nodiscard]] Result<> advance(double time_s, bool last = false);

 private:
  /// Null if that stream of the file has ended by the clip's start.
  [[nodiscard]] static Result<std::unique_ptr<SoundTrack>> open(const Sound& sound, int index,
                                                                const VideoFormat& format,
                                                                AVFormatContext& muxer, const Write& write);
  [[nodiscard]] Result<> check(int status) const;
  [[nodiscard]] Result<> start_encoding(const AVCodec& decoder, const char* encoder_name, bool global_header);
  [[nodiscard]] Result<> read_next();
  [[nodiscard]] Result<> copy(std::int64_t end);
  [[nodiscard]] Result<> decode(const AVPacket* packet);
  [[nodiscard]] Result<> resample(const AVFrame* decoded);
  [[nodiscard]] Result<> encode_until(std::int64_t sample, bool last);
  [[nodiscard]] Result<> encode(const AVFrame* frame);
  [[nodiscard]] Result<libav::Frame> make_frame(int samples) const;

  Path file_;
  Write write_;
  libav::Demuxer demuxer_;
  const AVStream* input_ = nullptr;
  AVStream* output_ = nullptr;
  std::int64_t origin_ = 0;                ///< The clip's start, in the input's time base.
  std::int64_t clock_ = 0;                 ///< Where the last packet that was read ends, from the origin.
  libav::Packet next_{av_packet_alloc()};  ///< Read and timed from the origin, but not yet used.
  bool has_next_ = false;
  std::int64_t last_stamp_ = INT64_MIN;  ///< Of the last packet that was copied.

  // Only for sound that cannot be copied.
  libav::Codec decoder_;
  libav::Codec encoder_;
  std::unique_ptr<SwrContext, libav::Deleter<swr_free>> resampler_;
  std::unique_ptr<AVAudioFifo, decltype(&av_audio_fifo_free)> waiting_{nullptr, av_audio_fifo_free};
  std::int64_t samples_sent_ = 0;
};

}  // namespace oriel
