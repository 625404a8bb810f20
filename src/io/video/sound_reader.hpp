#pragma once

#include <cmath>
#include <vector>

#include "core/path.hpp"
#include "io/video/libav.hpp"
#include "oriel/video_writer.hpp"

extern "C" {
#include <libavutil/audio_fifo.h>
#include <libswresample/swresample.h>
}

namespace oriel {

/// Of all sound that is decoded.
inline constexpr int sound_rate_hz = 48'000;

[[nodiscard]] inline std::int64_t ticks_in(double time_s, AVRational time_base) {
  return std::llround(time_s / av_q2d(time_base));
}

/// One track of a file, as packets or as samples, timed from the sound's start. Private to this module.
class SoundReader {
 public:
  /// One for each track that is wanted, and has not ended by the start.
  [[nodiscard]] static Result<std::vector<SoundReader>> open_all(const Sound& sound);

  [[nodiscard]] const AVStream& stream() const { return *input_; }
  /// Turns a libav status into a Result.
  [[nodiscard]] Result<> check(int status) const;

  /// Null after the last packet.
  [[nodiscard]] AVPacket* next() const { return has_next_ ? next_.get() : nullptr; }
  /// Where that packet ends, in the stream's time base.
  [[nodiscard]] std::int64_t next_end() const { return clock_; }
  [[nodiscard]] Result<> read_next();

  // In place of those three.
  [[nodiscard]] Result<> start_decoding(int channels, AVSampleFormat format);
  /// The next samples, and fewer of them only at the end. Gaps in the time stamps are silence.
  [[nodiscard]] Result<libav::Frame> take(int samples);

 private:
  [[nodiscard]] Result<> open(const Sound& sound, int index);
  [[nodiscard]] Result<> decode(const AVPacket* packet);
  [[nodiscard]] Result<> resample(const AVFrame* decoded);
  [[nodiscard]] libav::Frame make_frame() const;

  Path file_;
  libav::Demuxer demuxer_;
  const AVStream* input_ = nullptr;
  std::int64_t origin_ = 0;  ///< The start, in the input's time base.
  std::int64_t clock_ = 0;
  libav::Packet next_{av_packet_alloc()};
  bool has_next_ = false;

  int channels_ = 0;
  AVSampleFormat format_ = AV_SAMPLE_FMT_NONE;
  libav::Codec decoder_;
  std::unique_ptr<SwrContext, libav::Deleter<swr_free>> resampler_;
  std::unique_ptr<AVAudioFifo, decltype(&av_audio_fifo_free)> waiting_{nullptr, av_audio_fifo_free};
  bool drained_ = false;
};

}  // namespace oriel
