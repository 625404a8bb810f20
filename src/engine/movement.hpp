#pragma once

#include "engine/source.hpp"

// What a scene's options say about time and motion, whichever kind of camera then follows it.

namespace oriel {

inline constexpr double default_duration_s = 5;

[[nodiscard]] bool is_still(const SourceInfo& source, const SceneOptions& options);
[[nodiscard]] bool is_in_window(const SourceInfo& source, const SceneOptions& options);

/// The motion that was asked for. Without one a clip sways, unless something else places its eye.
[[nodiscard]] std::optional<MotionOptions> motion_of(const SourceInfo& source, const SceneOptions& options);
[[nodiscard]] Keyframes keyframes_of(const SceneOptions& options);

struct Movement {
  Keyframes keys;
  std::optional<MotionOptions> motion;
  double duration_s = 0;
  double period_s = 0;  ///< Of the motion, which repeats during a long video.
  bool shows_end = false;

  /// The path of a camera that makes this movement. `samples` are phases of the period.
  [[nodiscard]] CameraPath path(std::function<FrameState(double time_s, float side)> at,
                                const std::vector<PathSample>& samples) const;
  /// Enough for the keys and the motion, from the outermost eyes of a `wide` rig.
  [[nodiscard]] std::vector<PathSample> samples(bool wide) const {
    return path_samples(keys, motion, period_s, wide);
  }
};

/// It lasts `usual_s` unless the options or the source give it a length.
[[nodiscard]] Movement movement_of(const ScenePlan& plan, double usual_s = default_duration_s);

/// The plan's views of a source whose own size is `natural`, within the limits on output.
[[nodiscard]] Result<Layout> layout_of(const ScenePlan& plan, Size natural);

}  // namespace oriel
