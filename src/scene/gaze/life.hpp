#pragma once

#include <optional>

#include "view/camera.hpp"

// How living eyes move. Nothing here reads a clock, so the same times, targets and seed give the same motion.

namespace oriel::gaze {

/// What a character does with its eyes at one moment. Points are from between the eyes.
struct Glance {
  vec3 focus{0, 0, 1};
  float attention = 0;  ///< From 0, at rest, to 1, on the focus.
  vec2 head_deg{0};     ///< The angles to the focus as the slower head has them.
  float blink = 0;      ///< 1 is shut.
};

/// From 0 to 1 and back, about every four seconds, and never in the first half second.
[[nodiscard]] float blink_at(double time_s, int seed);

/// The small steps that eyes take over what they look at, in degrees. It is zero at first.
[[nodiscard]] vec2 wander_at(double time_s, int seed);

/// Follows a target through time: smoothly while it moves slowly, and with a saccade when it jumps.
class Follower {
 public:
  explicit Follower(int seed = 0) : seed_(seed) {}

  /// `target` is nothing when it is out of sight. The gaze is shown settled on the first call, and when time
  /// has run backwards, has leapt, or stands still while the target moves. A repeated call changes nothing,
  /// so all the views of one moment agree.
  [[nodiscard]] Glance at(double time_s, std::optional<vec3> target);

 private:
  struct Saccade {
    vec3 from;
    double start_s;
    double duration_s;
  };

  void advance(double time_s, std::optional<vec3> target);

  int seed_;
  std::optional<double> time_s_;
  std::optional<vec3> target_;
  Glance steady_;  ///< Without the wander and the blink.
  Glance shown_;
  std::optional<Saccade> saccade_;
};

}  // namespace oriel::gaze
