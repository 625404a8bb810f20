#include "track/predictor.hpp"

#include <algorithm>

#include "track/smoothing.hpp"

namespace oriel {
namespace {

constexpr double stale_after_s = 1;

}  // namespace

vec3 Predictor::extrapolated_m(double time_s) const {
  constexpr double farthest_ahead_s = 0.12;
  constexpr float noise_m_per_s = 0.02f;  // Slower movement is mostly noise, which prediction would magnify.
  const float speed_squared = glm::dot(velocity_, velocity_);
  const float belief = speed_squared / (speed_squared + noise_m_per_s * noise_m_per_s);
  const auto ahead_s = static_cast<float>(std::clamp(time_s - newest_.time_s, 0.0, farthest_ahead_s));
  return newest_.centre_m() + velocity_ * (belief * ahead_s);
}

void Predictor::add(const Pose& pose) {
  const double step_s = pose.time_s - newest_.time_s;
  if (!pose.found || !newest_.found || step_s > stale_after_s) {
    *this = {};
    newest_ = pose;
    return;
  }
  const vec3 shown_m = extrapolated_m(shown_s_.value_or(0));
  constexpr float fastest_m_per_s = 3;  // Anything faster is a cut, not a head.
  const vec3 velocity = (pose.centre_m() - newest_.centre_m()) / static_cast<float>(std::max(step_s, 1e-4));
  if (glm::length(velocity) < fastest_m_per_s) velocity_ += lag_share(step_s, 0.03) * (velocity - velocity_);
  newest_ = pose;
  if (shown_s_) correction_m_ += shown_m - extrapolated_m(*shown_s_);
}

Pose Predictor::at(double time_s) {
  if (!newest_.found || time_s - newest_.time_s > stale_after_s) return {.time_s = time_s};
  correction_m_ *= 1 - lag_share(std::max(time_s - shown_s_.value_or(time_s), 0.0), 0.02);
  shown_s_ = time_s;

  const vec3 move_m = extrapolated_m(time_s) + correction_m_ - newest_.centre_m();
  Pose pose = newest_;
  pose.time_s = time_s;
  pose.left_m += move_m;
  pose.right_m += move_m;
  return pose;
}

}  // namespace oriel
