#include "logic/calibration.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

namespace oriel::viewer {

vec2 size_with_diagonal(Size display, float diagonal_m) {
  return glm::normalize(extent_of(display)) * diagonal_m;
}

vec3 offset_at(Edge edge, vec2 monitor_m) {
  constexpr float bezel_m = 0.01f;
  const vec2 reach_m = monitor_m / 2.0f + bezel_m;
  if (edge == Edge::top || edge == Edge::bottom) return {0, edge == Edge::top ? reach_m.y : -reach_m.y, 0};
  return {edge == Edge::right ? reach_m.x : -reach_m.x, 0, 0};
}

void PoseAverage::add(const Pose& pose) {
  constexpr float still_share = 0.03f;  // Of the distance.
  if (!poses_.empty() && pose.found && pose.time_s == poses_.back().time_s) return;
  const bool holds =
      pose.found && !poses_.empty() && pose.time_s > poses_.back().time_s &&
      glm::distance(pose.centre_m(), poses_.front().centre_m()) <= still_share * pose.centre_m().z;
  if (!holds) poses_.clear();
  if (pose.found) poses_.push_back(pose);
}

float PoseAverage::progress() const {
  constexpr double length_s = 1.5;
  if (poses_.empty()) return 0;
  return static_cast<float>(std::min(1.0, (poses_.back().time_s - poses_.front().time_s) / length_s));
}

std::optional<vec3> PoseAverage::place_m() const {
  if (progress() < 1) return std::nullopt;
  vec3 sum_m(0);
  for (const Pose& pose : poses_) sum_m += pose.centre_m();
  return sum_m / static_cast<float>(poses_.size());
}

}  // namespace oriel::viewer
