#include "thicket.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace oriel::sample {
namespace {

constexpr float miss = std::numeric_limits<float>::infinity();

/// Where the line `start + t * step` comes within `radius` of the origin.
float enter_sphere(vec3 start, vec3 step, float radius) {
  const float closest = -dot(start, step) / dot(step, step);
  const vec3 gap = start + closest * step;
  const float inside = radius * radius - dot(gap, gap);
  return inside > 0 ? closest - std::sqrt(inside / dot(step, step)) : miss;
}

/// Seen along its axis, the endless cylinder is a sphere. The hit on it tells which sphere of the capsule to
/// try.
float enter_capsule(const Ray& ray, const Capsule& capsule) {
  const auto across = [&](vec3 v) { return v - capsule.axis * dot(v, capsule.axis); };
  const float on_cylinder =
      enter_sphere(across(ray.origin - capsule.from), across(ray.direction), capsule.radius);
  if (on_cylinder == miss) return miss;
  const vec3 centre = capsule.centre(dot(ray.at(on_cylinder) - capsule.from, capsule.axis));
  return enter_sphere(ray.origin - centre, ray.direction, capsule.radius);
}

}  // namespace

Thicket::Thicket(std::vector<Capsule> capsules) : capsules_(std::move(capsules)) { enclose(capsules_); }

void Thicket::enclose(std::span<Capsule> capsules) {
  Box box{.low = vec3(miss), .high = vec3(-miss)};
  for (const Capsule& capsule : capsules) {
    box.low = min(box.low, min(capsule.from, capsule.centre(miss)) - capsule.radius);
    box.high = max(box.high, max(capsule.from, capsule.centre(miss)) + capsule.radius);
  }
  const std::size_t index = boxes_.size();
  boxes_.push_back(box);

  // Halving space, not the list, keeps each plant in boxes of its own.
  const vec3 size = box.high - box.low;
  const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
  const float middle = box.low[axis] + size[axis] / 2;
  const std::span<Capsule> upper = std::ranges::partition(
      capsules, [&](const Capsule& capsule) { return capsule.centre(capsule.length / 2)[axis] < middle; });
  if (capsules.size() <= 3 || upper.empty() || upper.size() == capsules.size()) {
    boxes_[index].leaves = capsules;
  } else {
    enclose(capsules.first(capsules.size() - upper.size()));
    enclose(upper);
  }
  boxes_[index].next = static_cast<int>(boxes_.size());
}

const Capsule* Thicket::trace(const Ray& ray, float& distance) const {
  const vec3 per_metre = 1.0f / ray.direction;
  const Capsule* nearest = nullptr;
  for (int index = 0; index < std::ssize(boxes_);) {
    const Box& box = boxes_[index];
    const vec3 to_low = (box.low - ray.origin) * per_metre;
    const vec3 to_high = (box.high - ray.origin) * per_metre;
    const vec3 in = min(to_low, to_high);
    const vec3 out = max(to_low, to_high);
    if (std::max({in.x, in.y, in.z, 0.0f}) > std::min({out.x, out.y, out.z, distance})) {
      index = box.next;
      continue;
    }
    for (const Capsule& capsule : box.leaves) {
      if (const float hit = enter_capsule(ray, capsule); hit > 0 && hit < distance) {
        distance = hit;
        nearest = &capsule;
      }
    }
    ++index;
  }
  return nearest;
}

}  // namespace oriel::sample
