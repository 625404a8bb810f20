#pragma once

#include <gmock/gmock.h>

#include <glm/geometric.hpp>
#include <ostream>

#include "track/pose.hpp"

namespace oriel::test {

inline Pose pose_of(double time_s, vec3 centre_m, float left_open = 1, float right_open = 1) {
  const vec3 half_m(0.032f, 0, 0);
  return {time_s, true, centre_m - half_m, centre_m + half_m, left_open, right_open};
}

inline testing::AssertionResult is_near(vec3 found, vec3 wanted, float tolerance = 1e-5f) {
  if (glm::distance(found, wanted) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "found " << found.x << ", " << found.y << ", " << found.z;
}

}  // namespace oriel::test
