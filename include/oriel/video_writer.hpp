#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "oriel/colour.hpp"
#include "oriel/formats.hpp"
#include "oriel/image.hpp"
#include "oriel/result.hpp"

namespace oriel {

/// The sound of any media file. It is cut where the clip ends.
struct Sound {
  std::filesystem::path file;
  /// The moment that goes with the clip's first frame. It counts from the file's first picture, or from its
  /// first sound if it has no pictures.
  double start_s = 0;
  /// If not, a file without sound, or an output that holds none, gives a silent clip and no error.
  bool required = true;
  bool every_track = false;  ///< If not, only the main one.
};

inline constexpr double default_fps = 30;

struct VideoOptions {
  Size size{};  ///< Most codecs need both sides even.
  /// Default: 30, or in `encode` a video's own timing. 29.97 and its kin stand for the exact rates,
  /// 30000/1001.
  std::optional<double> fps{};
  std::optional<double> crf{};     ///< Lower is better. Default: the codec's.
  std::string encoder_preset{};    ///< Slower presets make smaller files. Default: the codec's.
  std::optional<CodecId> codec{};  ///< Default: the extension's.
  std::string hardware{};          ///< "nvenc", "qsv", "vaapi", or empty for software.
  std::optional<Sound> sound{};
  /// Whether `write` heeds time stamps; `fps` is then the usual rate. Y4M and numbered frames never do.
  bool variable_rate = false;
  int frame_count = 0;  ///< If it is known, so that the end of a loop can be made as good as its start.
  /// Tags the frames as whole spheres with these eyes, where the format has such tags.
  std::optional<EyeLayout> sphere{};
  EyeLayout eyes = EyeLayout::mono;  ///< Likewise tags frames that are not spheres as stereo pairs.
  bool vr180 = false;                ///< The spheres hold only their front halves.
  /// What the frames' levels mean, and what is kept of them. Without a `codec`, one that holds it is chosen.
  PixelFormat pixels{};
};

/// Writes a clip: video of limited range, a GIF, a WebP or numbered frames. It appears at `finish`,
/// and not at all without it. One thread at a time may use a writer; the encoder has threads of its own.
class ORIEL_API VideoWriter {
 public:
  /// The name picks the format. Fails with Errc::bad_option before anything is written.
  /// Turns libav's log off, which is a setting of the whole process.
  [[nodiscard]] static Result<VideoWriter> open(const std::filesystem::path& path,
                                                const VideoOptions& options);

  VideoWriter(VideoWriter&&) noexcept;
  VideoWriter& operator=(VideoWriter&&) noexcept;
  ~VideoWriter();

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] double fps() const { return fps_; }
  /// The name that the file will have.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Appends a frame of `size()`, whose alpha counts only if the options say so. The pixels may be reused on
  /// return. At a variable rate the clip begins at the first `time_s`, a frame that is not later than the one
  /// before it is put just after it, and the last frame lasts as long as the one before it.
  [[nodiscard]] Result<> write(ImageView<const Rgba8> pixels, std::optional<double> time_s = {});
  [[nodiscard]] Result<> write(ImageView<const Rgba16> pixels, std::optional<double> time_s = {});

  /// Whether the codec stores 8-bit 4:2:0 in BT.709, which can then be written as it is.
  [[nodiscard]] bool takes_yuv() const;
  /// Appends a frame of `size()` at the usual rate. Fails unless `takes_yuv()`.
  [[nodiscard]] Result<> write(const Yuv420Frame& planes);

  /// Encodes the frames that are still held back and puts the file in place. Call it once, last.
  [[nodiscard]] Result<> finish();

  class Sink;

 private:
  VideoWriter(std::filesystem::path path, const VideoOptions& options, std::unique_ptr<Sink> sink);
  [[nodiscard]] Result<> check_frame(Size frame) const;

  std::filesystem::path path_;
  Size size_;
  double fps_;
  std::unique_ptr<Sink> sink_;  ///< Null once it is finished.
  bool empty_ = true;
};

}  // namespace oriel
