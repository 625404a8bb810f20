#pragma once

#include <functional>
#include <vector>

#include "io/video/sound_reader.hpp"
#include "io/video/video_sink.hpp"

namespace oriel {

/// Carries sound from a file into a muxer, a little at a time. Private to this module.
class SoundTrack {
 public:
  /// Takes a packet that is ready for the muxer.
  using Write = std::function<Result<>(AVPacket*)>;

  SoundTrack(SoundReader reader, Write write) : reader_(std::move(reader)), write_(std::move(write)) {}

  /// Adds a stream for each track to `muxer`, whose header is not yet written.
  [[nodiscard]] static Result<std::vector<std::unique_ptr<SoundTrack>>> open_all(const Sound& sound,
                                                                                 const VideoFormat& format,
                                                                                 AVFormatContext& muxer,
                                                                                 const Write& write);

  /// Writes the sound that is over by `time_s` of the clip. With `last`, writes up to then and ends the
  /// track.
  [[nodiscard]] Result<> advance(double time_s, bool last = false);

 private:
  [[nodiscard]] Result<> add_stream(const VideoFormat& format, bool may_copy, AVFormatContext& muxer);
  [[nodiscard]] Result<> start_encoding(const char* encoder_name, bool global_header);
  [[nodiscard]] Result<> copy(std::int64_t end);
  [[nodiscard]] Result<> encode_until(std::int64_t sample, bool last);
  [[nodiscard]] Result<> encode(const AVFrame* frame);

  SoundReader reader_;
  Write write_;
  AVStream* output_ = nullptr;
  std::int64_t last_stamp_ = INT64_MIN;  ///< Of the last packet that was copied.

  // Only for sound that cannot be copied.
  libav::Codec encoder_;
  std::int64_t samples_sent_ = 0;
};

}  // namespace oriel
