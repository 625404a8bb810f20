#include "track/follower.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "track/smoothing.hpp"

namespace oriel {
namespace {

constexpr double hold_s = 0.4;  // A face that is lost for less than this does not move the view.
constexpr double ease_in_s = 0.3;
constexpr double ease_home_s = 1.2;
constexpr double longest_blink_s = 0.35;

Viewpoint at_rest(const Profile& profile, std::optional<vec3> rest_m) {
  const vec3 eye_m = rest_m.value_or(vec3(0, 0, profile.viewing_distance_m));
  const vec3 half_m(profile.ipd_mm.value_or(default_ipd_mm) / 2000, 0, 0);
  return {.eye_m = eye_m, .left_m = eye_m - half_m, .right_m = eye_m + half_m};
}

Viewpoint seen_from(const Pose& pose, float side, vec3 offset_m) {
  const auto placed = [&](vec3 eye_m) {
    constexpr float nearest_m = 0.02f;  // A frustum needs the eye in front of the glass.
    eye_m += offset_m;
    return vec3(vec2(eye_m), std::max(eye_m.z, nearest_m));
  };
  return {.eye_m = placed(glm::mix(pose.left_m, pose.right_m, side)),
          .left_m = placed(pose.left_m),
          .right_m = placed(pose.right_m)};
}

}  // namespace

Viewpoint mix(const Viewpoint& from, const Viewpoint& to, float share) {
  return {.eye_m = glm::mix(from.eye_m, to.eye_m, share),
          .left_m = glm::mix(from.left_m, to.left_m, share),
          .right_m = glm::mix(from.right_m, to.right_m, share)};
}

float Follower::wanted_side(const Pose& pose, ViewerEye eye) {
  // A wink narrows the other eye too, so they are compared. What is unclear changes nothing.
  const float wider = std::max(pose.left_open, pose.right_open);
  const float narrower = std::min(pose.left_open, pose.right_open);
  float side = open_side_;
  if (pose.found && wider > 0.4f && narrower < 0.4f * wider) side = pose.right_open > pose.left_open ? 1 : 0;
  if (pose.found && wider > 0.4f && narrower > 0.7f * wider) side = 0.5f;
  if (std::exchange(candidate_side_, side) != side) candidate_since_s_ = pose.time_s;
  if (!shown_ || pose.time_s - candidate_since_s_ > longest_blink_s) open_side_ = side;

  switch (eye) {
    case ViewerEye::left:
      return 0;
    case ViewerEye::right:
      return 1;
    case ViewerEye::centre:
      return 0.5f;
    case ViewerEye::automatic:
      break;
  }
  return open_side_;
}

Viewpoint Follower::next(const Pose& pose, const Profile& profile, std::optional<vec3> rest_m) {
  const float share = shown_ ? lag_share(std::max(pose.time_s - shown_s_, 0.0), 0.08) : 1;
  side_ += share * (wanted_side(pose, profile.eye) - side_);

  const bool returned = pose.found && !was_found_;
  was_found_ = pose.found;
  if (pose.found) last_found_ = pose;
  const bool following = last_found_.found && pose.time_s - last_found_.time_s < hold_s;
  if (shown_ && (returned || following != following_)) {
    eased_from_ = *shown_;
    ease_began_s_ = shown_s_;
  }
  following_ = following;

  Viewpoint viewpoint =
      following ? seen_from(last_found_, side_, profile.eye_offset_m) : at_rest(profile, rest_m);
  if (ease_began_s_) {
    const double done = (pose.time_s - *ease_began_s_) / (following ? ease_in_s : ease_home_s);
    viewpoint = mix(eased_from_, viewpoint, static_cast<float>(glm::smoothstep(0.0, 1.0, done)));
  }
  shown_ = viewpoint;
  shown_s_ = pose.time_s;
  return viewpoint;
}

}  // namespace oriel
