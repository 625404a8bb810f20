#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/path.hpp"
#include "io/image/orientation.hpp"
#include "io/video/video_survey.hpp"
#include "oriel/colour.hpp"
#include "oriel/image.hpp"
#include "oriel/result.hpp"

namespace oriel {

struct VideoFrame {
  Image<Rgba8> pixels;          ///< Upright and deinterlaced, with square pixels, in sRGB.
  Image<std::uint16_t> levels;  ///< Its brightness, likewise, from 0 for black to 65535 for white.
  int white = 255;              ///< The largest level that the file can store.
  Orientation orientation;      ///< How it was stored.
  double time_s = 0;            ///< From the first frame, by the stream's own timestamps. It always rises.
  double duration_s = 0;        ///< How long it is shown, if the stream says; otherwise its usual interval.
  double age_s = 0;             ///< Since a camera's driver took it; 0 for a file.
  Image<Rgba16> deep;           ///< Like `pixels`, in the space that was asked for.
  PixelFormat own_pixels;       ///< The least that holds what the file stores.
};

/// What is wanted of each frame.
struct Decoding {
  bool colour = true;
  bool levels = false;
  bool both_views = false;            ///< Side by side. Requires a stream that has two.
  std::optional<ColourSpace> deep{};  ///< The colour comes in 16 bits of this too.
};

/// Decodes a video file or a camera.
class VideoReader {
 public:
  [[nodiscard]] static Result<VideoReader> open_file(const Path& file, const Decoding& decoding = {});
  /// Reads through the whole file, and decodes nothing.
  [[nodiscard]] static Result<VideoSurvey> survey(const Path& file, const Monitor& monitor);
  /// Asks for 640x480 at up to 60 frames a second, and takes the nearest that the camera has.
  [[nodiscard]] static Result<VideoReader> open_camera(const std::string& device);

  VideoReader(VideoReader&&) noexcept;
  VideoReader& operator=(VideoReader&&) noexcept;
  ~VideoReader();

  /// From a file: the next frame, or nothing at its end. From a camera: its newest frame, or nothing if none
  /// comes within a moment. A file with no frame at all, or a camera that has gone, is an error.
  [[nodiscard]] Result<std::optional<VideoFrame>> next();

  /// As the file states it; 0 if it does not.
  [[nodiscard]] double duration_s() const;
  /// Whether anything so far was passed over, or cut short, because it could not be decoded.
  [[nodiscard]] bool damaged() const;

 private:
  struct State;
  explicit VideoReader(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

struct CameraDevice {
  std::string device;
  std::string description;
};

/// In the order of their numbers.
[[nodiscard]] std::vector<CameraDevice> list_cameras();

/// The device that a camera's number or path stands for, plugged in or not; nothing for any other name.
[[nodiscard]] std::optional<std::string> camera_device_called(const std::string& name);

}  // namespace oriel
