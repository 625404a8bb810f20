#include "logic/steering.hpp"

#include <cmath>
#include <glm/common.hpp>

namespace oriel::viewer {

float glided(float value, float goal, float near_enough, float lag_s, float elapsed_s) {
  const float left = (value - goal) * std::exp(-elapsed_s / lag_s);
  return std::abs(left) <= near_enough ? goal : goal + left;
}

Viewpoint Steering::step(const ManualInput& manual, const std::optional<Viewpoint>& tracked, const Pane& pane,
                         float rest_m, float ipd_m, float elapsed_s) {
  if (manual.pointer) aim_ = {(*manual.pointer - 0.5f) * vec2(2, -2), aim_.z};
  aim_ += 1.5f * elapsed_s * manual.keys - vec3(0, 0, 0.08f * manual.wheel);
  aim_ = manual.go_home ? vec3(0) : glm::clamp(aim_, -1.0f, 1.0f);
  for (int axis = 0; axis < 3; ++axis) hand_[axis] = glided(hand_[axis], aim_[axis], 1e-3f, 0.04f, elapsed_s);

  // From 55 cm, the window's edges are 18 cm to each side and 11 cm up and down.
  const vec3 eye_m = rest_m * vec3(vec2(hand_) * vec2(0.33f, 0.2f), std::exp(hand_.z));
  const vec3 half_m(ipd_m / 2, 0, 0);

  if (tracked) last_tracked_ = *tracked;
  tracked_share_ = glided(tracked_share_, tracked ? 1 : 0, 1e-3f, 0.12f, elapsed_s);
  const auto mixed = [&](vec3 by_hand_m, vec3 by_tracker_m) {
    return glm::mix(by_hand_m, by_tracker_m - pane.centre_m, tracked_share_);
  };
  return {.eye_m = mixed(eye_m, last_tracked_.eye_m),
          .left_m = mixed(eye_m - half_m, last_tracked_.left_m),
          .right_m = mixed(eye_m + half_m, last_tracked_.right_m)};
}

}  // namespace oriel::viewer
