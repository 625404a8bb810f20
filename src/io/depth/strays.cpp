#include "io/depth/strays.hpp"

#include <cmath>
#include <vector>

#include "core/statistics.hpp"
#include "io/depth/inverse_depth.hpp"

namespace oriel {
namespace {

/// The range of the finite values but `left_out`.
ValueRange range_without(const Image<float>& values, float left_out) {
  ValueRange range{.least = INFINITY, .most = -INFINITY};
  for (const float value : values.pixels())
    if (std::isfinite(value) && value != left_out)
      range = {.least = std::min(range.least, value), .most = std::max(range.most, value)};
  return range;
}

/// The range of all but the rarest values at each end.
ValueRange bulk_of(const Image<float>& values) {
  constexpr float rare_share = 0.02f;
  std::vector<float> some;
  const std::ptrdiff_t step = values.size().area() / 50'000 | 1;
  for (std::ptrdiff_t i = 0; i < values.size().area(); i += step)
    if (std::isfinite(values[i])) some.push_back(values[i]);
  if (some.empty()) return {};
  return {.least = quantile(some, rare_share), .most = quantile(some, 1 - rare_share)};
}

/// The samples that `belongs` joins to `seed`, corners included, or nothing if they are more than `most`.
template <class Belongs>
std::vector<std::ptrdiff_t> speck_at(const Image<float>& values, std::ptrdiff_t seed, std::ptrdiff_t most,
                                     const Belongs& belongs) {
  std::vector speck{seed};
  for (std::size_t next = 0; next < speck.size(); ++next)
    for (int i = 0; i < 9; ++i) {
      const int x = static_cast<int>(speck[next] % values.width()) + i % 3 - 1;
      const int y = static_cast<int>(speck[next] / values.width()) + i / 3 - 1;
      const std::ptrdiff_t at = std::ptrdiff_t{y} * values.width() + x;
      if (!values.size().contains(x, y) || !belongs(values[at]) || std::ranges::contains(speck, at)) continue;
      if (std::ssize(speck) == most) return {};
      speck.push_back(at);
    }
  return speck;
}

}  // namespace

bool drop_no_data(Image<float>& values) {
  constexpr float smallest_mark = 999;
  const ValueRange all = range_of(values).value_or(ValueRange{});
  bool found = false;
  const auto drop = [&](float mark) {
    std::ranges::replace(values.pixels(), mark, NAN);
    found = true;
  };
  if (all.least <= -smallest_mark) {
    const ValueRange rest = range_without(values, all.least);
    if (rest.least <= rest.most && (rest.least >= 0 || rest.least - all.least > 2 * (rest.most - rest.least)))
      drop(all.least);
  }
  if (all.most >= smallest_mark) {
    // A flat thing before a nearly flat wall is far from the rest too, but not by this much.
    constexpr float least_gap = 200;
    const ValueRange rest = range_without(values, all.most);
    if (rest.least < rest.most && all.most - rest.most > least_gap * (rest.most - rest.least)) drop(all.most);
  }
  return found;
}

void drop_specks(Image<float>& values) {
  const std::ptrdiff_t most_samples = std::min<std::ptrdiff_t>(25, values.size().area() / 1000);
  const ValueRange bulk = bulk_of(values);
  const float span = bulk.most - bulk.least;
  if (most_samples == 0 || !(span > 0)) return;
  const auto beyond = [&](float value) { return std::max(value - bulk.most, bulk.least - value); };
  // The tip of a slope is joined to what lies a little outside the bulk, and so is no speck.
  const auto is_outside = [&](float value) { return beyond(value) > span / 4; };
  bool in_large_thing = false;
  for (std::ptrdiff_t i = 0; i < values.size().area(); ++i) {
    in_large_thing = in_large_thing && is_outside(values[i]) && i % values.width() != 0;
    if (in_large_thing || !(beyond(values[i]) > span)) continue;
    const std::vector<std::ptrdiff_t> speck = speck_at(values, i, most_samples, is_outside);
    in_large_thing = speck.empty();
    for (const std::ptrdiff_t at : speck) values[at] = NAN;
  }
}

}  // namespace oriel
