#pragma once

#include <optional>

#include "track/pose.hpp"
#include "track/profile.hpp"

namespace oriel {

/// Chooses the eye to draw from, and eases between the viewer and the place of rest.
class Follower {
 public:
  /// Times must not fall. The first pose is taken as it is, without easing. `rest_m` takes the place of
  /// the point straight before the screen.
  [[nodiscard]] Viewpoint next(const Pose& pose, const Profile& profile, std::optional<vec3> rest_m = {});

 private:
  /// From 0 for the left eye to 1 for the right.
  [[nodiscard]] float wanted_side(const Pose& pose, ViewerEye eye);

  std::optional<Viewpoint> shown_;
  double shown_s_ = 0;
  Pose last_found_;
  float side_ = 0.5f;

  bool was_found_ = false;
  bool following_ = false;
  Viewpoint eased_from_;
  std::optional<double> ease_began_s_;

  float open_side_ = 0.5f;
  float candidate_side_ = 0.5f;
  double candidate_since_s_ = 0;
};

[[nodiscard]] Viewpoint mix(const Viewpoint& from, const Viewpoint& to, float share);

}  // namespace oriel
