#include "core/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace oriel {

float quantile(std::vector<float> values, float share) {
  const auto at = values.begin() + std::lround(share * static_cast<float>(values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

float weighted_median(std::vector<Weighted> samples) {
  std::ranges::sort(samples, {}, &Weighted::value);
  double left = 0;
  for (const Weighted& sample : samples) left += sample.weight / 2;
  for (const Weighted& sample : samples) {
    left -= sample.weight;
    if (left <= 0) return sample.value;
  }
  return samples.back().value;
}

}  // namespace oriel
