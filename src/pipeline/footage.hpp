#pragma once

#include <memory>
#include <optional>

#include "io/video/video_reader.hpp"
#include "pipeline/depth_choice.hpp"
#include "pipeline/photo_layers.hpp"

namespace oriel {

/// Whether the extension is that of a video that can be a source.
[[nodiscard]] bool is_footage_name(const Path& input);

/// A video and its depth, one frame at a time. To the code that places a camera it looks like one photo,
/// whose layers change as the video is played.
class Footage {
 public:
  /// Reads the first frame, and runs no model.
  [[nodiscard]] static Result<Footage> open(const Path& file, const SourceOptions& options);

  Footage(Footage&&) noexcept;
  Footage& operator=(Footage&&) noexcept;
  ~Footage();

  [[nodiscard]] Size size() const;  ///< Upright, and without any packed depth.
  [[nodiscard]] const VideoTiming& timing() const;
  [[nodiscard]] const DepthChoice& depth_choice() const;  ///< Its `read` is empty.

  /// Loads any model, and finds the span of depth that a camera must allow for. Call it before what follows.
  [[nodiscard]] Result<InverseDepthRange> start(const Monitor& monitor);
  /// The first frame, with both ends of that span all round its border, so that a crop that hides its borders
  /// hides every frame's. The footage must not be moved while the result is in use.
  [[nodiscard]] Source stand_in();
  /// As make_photo_layers, for a stand-in. They show the current frame for as long as both exist.
  [[nodiscard]] Result<PhotoLayers> layers(const Source& stand_in, const Coverage& coverage,
                                           const RenderOptions& options, Backend backend);

  /// When the frame after the current one begins, if there is one.
  [[nodiscard]] std::optional<double> next_time_s() const;
  /// Moves on to the last frame that has begun by `time_s`. Returns false if the video has ended by then.
  [[nodiscard]] Result<bool> play_to(double time_s, const Monitor& monitor);

  /// Of damage, and of depth that ran out, in what was played.
  void warn_of_gaps(const Monitor& monitor) const;

 private:
  struct State;
  explicit Footage(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace oriel
