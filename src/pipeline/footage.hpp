#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "io/video/video_survey.hpp"
#include "pipeline/depth_choice.hpp"
#include "view/camera.hpp"

namespace oriel {

/// A video and its depth, one frame at a time.
class Footage {
 public:
  /// Reads the time stamps and the first frame, and runs no model.
  [[nodiscard]] static Result<Footage> open(const Path& file, const SourceOptions& options,
                                            const Monitor& monitor);

  Footage(Footage&&) noexcept;
  Footage& operator=(Footage&&) noexcept;
  ~Footage();

  [[nodiscard]] const VideoSurvey& survey() const;
  /// Its `read` is empty, and its picture's region is the colour of a frame.
  [[nodiscard]] const DepthChoice& depth_choice() const;
  [[nodiscard]] float fov_deg() const;  ///< Horizontal.

  /// Fails if the video or its depth was cut short before `time_s`, which may be infinite.
  [[nodiscard]] Result<> check_lasts_to(double time_s) const;

  /// Loads any model, and finds the first frame's depth, and any black bars that last to `end_s`. Call it
  /// once, before what follows.
  [[nodiscard]] Result<> start(double end_s, const Monitor& monitor);
  /// The depth that a camera must allow for.
  [[nodiscard]] InverseDepthRange span() const;

  // Of the current frame.
  [[nodiscard]] ImageView<const Rgba8> colour() const;
  [[nodiscard]] ImageView<const float> inverse_depth() const;

  /// Calls `show` now and for each new frame. What it refers to must last until playing ends.
  [[nodiscard]] Result<> follow(std::function<Result<>()> show);

  /// When the frame after the current one begins, if there is one.
  [[nodiscard]] std::optional<double> next_time_s() const;
  /// Moves on to the last frame that has begun by `time_s`. Returns false if the video has ended by then.
  [[nodiscard]] Result<bool> play_to(double time_s, const Monitor& monitor);

  /// Of damage and of flat depth, in what has been played.
  void warn_of_faults(const Monitor& monitor) const;

 private:
  struct State;
  explicit Footage(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace oriel
