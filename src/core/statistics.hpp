#pragma once

#include <vector>

namespace oriel {

/// The value that `share` of the others are below. Requires at least one.
[[nodiscard]] float quantile(std::vector<float> values, float share);

struct Weighted {
  float value;
  float weight;
};

/// The value with half the weight on each side. Requires at least one.
[[nodiscard]] float weighted_median(std::vector<Weighted> samples);

}  // namespace oriel
