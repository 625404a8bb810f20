#pragma once

#include <gtest/gtest.h>

#include <glm/geometric.hpp>

namespace oriel::test {

template <int Length>
testing::AssertionResult is_near(glm::vec<Length, float> found, glm::vec<Length, float> wanted,
                                 float within = 1e-4f) {
  if (glm::distance(found, wanted) <= within) return testing::AssertionSuccess();
  testing::AssertionResult failure = testing::AssertionFailure();
  for (int i = 0; i < Length; ++i) failure << found[i] << " for " << wanted[i] << "; ";
  return failure;
}

}  // namespace oriel::test
