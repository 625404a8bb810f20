#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "view/keyframes.hpp"
#include "view/layout.hpp"
#include "view/motion.hpp"
#include "view/sphere.hpp"

namespace oriel {

/// A camera's whole path within one panorama.
struct SphereShot {
  Camera rest;
  Size frame;
  Keyframes keys;  ///< They set what the turn and the motion go round.
  double duration_s = 5;

  std::optional<MotionOptions> motion;  ///< Along the view's own axes, kept level.
  /// To the right. Whole turns go round, and any other angle swings, or goes one way if the motion does.
  float turn_deg = 0;
  MotionStyle turn_style;
  float arm = 0;  ///< The eye is carried this many amplitudes ahead of the point that it turns about.

  /// What the motion is sized for. Its `nearest` is above zero.
  InverseDepthRange depth;
  /// Of what an orbit or a dolly zoom holds still, and where a perspective rig's eyes agree.
  float inverse_focus = 0;
  RigWidth rig;

  /// `phase` runs from 0 to 1 over the clip, and `side` from -0.5 to 0.5 over the rig.
  [[nodiscard]] Camera view(double phase, float side = 0) const;
};

/// The key that gives a perspective `view` in a shot whose own angle is `rest_fov_deg`.
[[nodiscard]] KeyValues key_for(const Camera& view, Size frame, float rest_fov_deg);

[[nodiscard]] bool is_whole_turn(float turn_deg);

/// How long a turn takes at a pace that is easy to watch.
[[nodiscard]] double easy_turn_s(float turn_deg, bool loops);

}  // namespace oriel
