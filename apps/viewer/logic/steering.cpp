#include "logic/steering.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <numbers>

#include "track/follower.hpp"

namespace oriel::viewer {
namespace {

Viewpoint eyes_round(vec3 eye_m, float ipd_m) {
  constexpr float nearest_m = 0.02f;  // A frustum needs the eye in front of the glass.
  eye_m.z = std::max(eye_m.z, nearest_m);
  const vec3 half_m(ipd_m / 2, 0, 0);
  return {.eye_m = eye_m, .left_m = eye_m - half_m, .right_m = eye_m + half_m};
}

/// In the pane's frame, for a move along the room's axes.
vec3 moved_from_rest(vec3 move_m, const Pane& pane, float rest_m) {
  if (!pane.in_room) return vec3(0, 0, rest_m) + move_m;
  return pane.in_room->rest_m + move_m * mat3(pane.in_room->room_from_screen);
}

}  // namespace

float glided(float value, float goal, float near_enough, float lag_s, float elapsed_s) {
  const float left = (value - goal) * std::exp(-elapsed_s / lag_s);
  return std::abs(left) <= near_enough ? goal : goal + left;
}

Viewpoint Steering::step(const ManualInput& manual, const std::optional<Viewpoint>& tracked, const Pane& pane,
                         float rest_m, float ipd_m, float elapsed_s, std::optional<vec3> sent_m) {
  constexpr float hand_over_lag_s = 0.12f;
  constexpr float sent_lag_s =
      0.02f;  // Enough to join the steps of a sender that is slower than the display.
  if (manual.pointer) aim_ = {(*manual.pointer - 0.5f) * vec2(2, -2), aim_.z};
  aim_ += 1.5f * elapsed_s * manual.keys - vec3(0, 0, 0.08f * manual.wheel);
  aim_ = manual.go_home ? vec3(0) : glm::clamp(aim_, -1.0f, 1.0f);
  for (int axis = 0; axis < 3; ++axis) hand_[axis] = glided(hand_[axis], aim_[axis], 1e-3f, 0.04f, elapsed_s);

  // From 55 cm, the window's edges are 18 cm to each side and 11 cm up and down.
  const vec3 move_m = rest_m * vec3(vec2(hand_) * vec2(0.33f, 0.2f), std::exp(hand_.z) - 1);
  const Viewpoint by_hand = eyes_round(moved_from_rest(move_m, pane, rest_m), ipd_m);

  if (tracked) last_tracked_ = *tracked;
  tracked_share_ = glided(tracked_share_, tracked ? 1 : 0, 1e-3f, hand_over_lag_s, elapsed_s);
  const Viewpoint by_tracker{.eye_m = last_tracked_.eye_m - pane.centre_m,
                             .left_m = last_tracked_.left_m - pane.centre_m,
                             .right_m = last_tracked_.right_m - pane.centre_m};

  for (int axis = 0; sent_m && axis < 3; ++axis)
    sent_m_[axis] = sent_share_ == 0 ? (*sent_m)[axis]
                                     : glided(sent_m_[axis], (*sent_m)[axis], 1e-5f, sent_lag_s, elapsed_s);
  sent_share_ = glided(sent_share_, sent_m ? 1 : 0, 1e-3f, hand_over_lag_s, elapsed_s);
  const Viewpoint by_sender = eyes_round(moved_by(glm::inverse(pane.room_from_pane()), sent_m_), ipd_m);
  return mix(mix(by_hand, by_tracker, tracked_share_), by_sender, sent_share_);
}

Viewpoint Wanderer::step(const Viewpoint& steered, const Wander& wander, const Pane& pane, float rest_m,
                         float elapsed_s) {
  constexpr float take_over_s = 3;
  constexpr float hand_back_s = 1.2f;
  constexpr float longest_step_s = 0.1f;  // A frame that was late must not make a jump of the hand-over.
  // A slow figure that takes minutes to repeat. From 55 cm it goes 11 cm to each side, well within the
  // budget.
  constexpr glm::dvec2 periods_s{11, 17};
  constexpr vec2 reach{0.2f, 0.07f};

  alone_s_ = wander.size > 0 ? alone_s_ + elapsed_s : 0;
  if (wander.size > 0) size_ = wander.size;
  const float step_s = std::min(elapsed_s, longest_step_s);
  share_ += alone_s_ > wander.after_s ? step_s / take_over_s : -step_s / hand_back_s;
  share_ = std::clamp(share_, 0.0f, 1.0f);

  const vec2 swing = glm::sin(2 * std::numbers::pi * glm::fract(wander.clock_s / periods_s));
  const vec3 eye_m = moved_from_rest({size_ * rest_m * reach * swing, 0}, pane, rest_m);
  return mix(steered, eyes_round(eye_m, glm::distance(steered.left_m, steered.right_m)),
             glm::smoothstep(0.0f, 1.0f, share_));
}

}  // namespace oriel::viewer
