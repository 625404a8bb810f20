#pragma once

#include <memory>
#include <string>

#include "core/image.hpp"
#include "core/path.hpp"
#include "core/result.hpp"
#include "io/video/video_format.hpp"

namespace oriel {

struct VideoOptions {
  Size size;                            ///< Both sides even.
  double fps = 30;                      ///< 29.97 and its kin stand for the exact rates, 30000/1001.
  double crf = 18;                      ///< Lower is better. Uncompressed video ignores it, and the preset.
  std::string encoder_preset = "fast";  ///< Slower presets make smaller files.
};

/// Writes yuv420p in limited-range BT.709. The file appears at `finish`, and not at all without it.
/// One thread at a time may use a writer; the encoder has threads of its own.
class VideoWriter {
 public:
  /// The extension picks the format. Fails with Errc::bad_option before anything is written.
  /// Turns libav's log off, which is a setting of the whole process.
  [[nodiscard]] static Result<VideoWriter> open(const Path& path, const VideoOptions& options);

  VideoWriter(VideoWriter&&) noexcept;
  VideoWriter& operator=(VideoWriter&&) noexcept;
  ~VideoWriter();

  [[nodiscard]] Size size() const;
  /// The name that the file will have.
  [[nodiscard]] const Path& path() const;

  /// Appends a frame of `size()`, and ignores its alpha. The pixels may be reused on return.
  [[nodiscard]] Result<> write(ImageView<const Rgba8> pixels);

  /// Encodes the frames that are still held back and puts the file in place. Call it once, last.
  [[nodiscard]] Result<> finish();

 private:
  struct State;
  explicit VideoWriter(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace oriel
