#pragma once

#include <span>
#include <vector>

#include "noise.hpp"

namespace oriel::sample {

struct Ray {
  vec3 origin;
  vec3 direction;  ///< Of unit length.

  [[nodiscard]] vec3 at(float distance) const { return origin + distance * direction; }
};

/// A cylinder with round ends. Every plant is made of these.
struct Capsule {
  vec3 from;
  vec3 axis;  ///< Of unit length.
  float length;
  float radius;
  vec3 colour;

  /// The point on the axis that is `along` from its start, or the nearer end.
  [[nodiscard]] vec3 centre(float along) const { return from + axis * glm::clamp(along, 0.0f, length); }
};

/// Capsules in a tree of bounding boxes.
class Thicket {
 public:
  explicit Thicket(std::vector<Capsule> capsules);

  /// The nearest capsule within `distance`, which is shortened to meet it; or null.
  [[nodiscard]] const Capsule* trace(const Ray& ray, float& distance) const;

 private:
  struct Box {
    vec3 low, high;
    int next = 0;  ///< Boxes are stored depth first; this is the one to go on with after a miss.
    std::span<const Capsule> leaves;
  };

  void enclose(std::span<Capsule> capsules);

  std::vector<Capsule> capsules_;
  std::vector<Box> boxes_;
};

}  // namespace oriel::sample
