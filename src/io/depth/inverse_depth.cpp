#include "io/depth/inverse_depth.hpp"

#include <cmath>
#include <vector>

#include "io/depth/holes.hpp"
#include "io/depth/strays.hpp"
#include "io/depth/terraces.hpp"

namespace oriel {
namespace {

/// Leaves NaN for what is unknown and, in distances only, infinity for the sky.
void mark_unknown(DepthMap& map) {
  if (map.kind == DepthKind::distance) {
    for (float& value : map.values.pixels())
      if (value <= 0) value = map.zero_is_sky ? INFINITY : NAN;
    return;
  }
  for (float& value : map.values.pixels()) value = std::isfinite(value) ? value : NAN;
  // Each kind of stray can hide the other, by widening the range that it is measured against.
  drop_specks(map.values);
  if (drop_no_data(map.values)) drop_specks(map.values);
}

/// With few levels, one step is an edge between cut-outs. With many, the steps are too small to see.
bool shows_terraces(const DepthMap& map, ValueRange range) {
  const float span = range.most - range.least;
  return span > 16 * map.step && span < 2048 * map.step;
}

void distance_to_inverse(Image<float>& values, float metres_per_unit) {
  constexpr float nearest_m = 1e-6f;  // Only so that the inverse stays finite.
  for (float& value : values.pixels()) value = 1 / std::max(value * metres_per_unit, nearest_m);
}

void stretch(Image<float>& values, ValueRange from, ValueRange to) {
  const double span = static_cast<double>(from.most) - from.least;
  for (float& value : values.pixels()) {
    const double share = span > 0 ? (static_cast<double>(value) - from.least) / span : 0.5;
    value = static_cast<float>(to.least + share * (to.most - to.least));
  }
}

}  // namespace

std::optional<ValueRange> range_of(const Image<float>& values) {
  ValueRange range{.least = INFINITY, .most = -INFINITY};
  for (const float value : values.pixels())
    if (std::isfinite(value))
      range = {.least = std::min(range.least, value), .most = std::max(range.most, value)};
  return range.least <= range.most ? std::optional(range) : std::nullopt;
}

float inverse_of_share(float share, const DepthRange& range) {
  return 1 / (range.near_m + share * (range.far_m - range.near_m));
}

std::optional<Image<float>> to_inverse_depth(DepthMap map, const DepthRange& range) {
  mark_unknown(map);
  const std::optional<ValueRange> stored = range_of(map.values);
  if (!stored) return std::nullopt;
  if (shows_terraces(map, *stored)) smooth_terraces(map.values, map.step);
  if (range.invert)
    for (float& value : map.values.pixels())
      if (std::isfinite(value))
        value = static_cast<float>(static_cast<double>(stored->least) + stored->most - value);

  if (map.kind == DepthKind::relative_distance) {
    stretch(map.values, *stored, {.least = 0, .most = 1});
    for (float& value : map.values.pixels()) value = inverse_of_share(value, range);
    fill_holes(map.values, 1 / range.far_m);
    return std::move(map.values);
  }
  const bool is_distance = map.kind == DepthKind::distance;
  if (is_distance) {
    distance_to_inverse(map.values, map.in_metres ? range.metres_per_unit : 1 / stored->most);
    drop_specks(map.values);
  }
  if (is_distance && map.in_metres) {
    fill_holes(map.values, 0);
  } else {
    const ValueRange own = range_of(map.values).value_or(ValueRange{});
    fill_holes(map.values, own.least);
    stretch(map.values, own, {.least = 1 / range.far_m, .most = 1 / range.near_m});
  }
  return std::move(map.values);
}

double likeness_to_photos(const DepthMap& map) {
  constexpr int side = 48;
  std::vector<float> values;
  std::vector<double> usual;  // How near that place is in most photos.
  for (int j = 0; j < side; ++j)
    for (int i = 0; i < side; ++i) {
      const float value = map.values((2 * i + 1) * map.values.width() / (2 * side),
                                     (2 * j + 1) * map.values.height() / (2 * side));
      if (std::isnan(value) || (map.kind == DepthKind::distance && value <= 0)) continue;
      values.push_back(map.kind == DepthKind::disparity ? value : -value);
      usual.push_back(j - std::abs(i - (side - 1) / 2.0));
    }
  std::vector<float> sorted = values;
  std::ranges::sort(sorted);

  // The correlation is of ranks, so that a distant sky counts for no more than a wall.
  const auto count = static_cast<double>(values.size());
  const double mean_usual = std::ranges::fold_left(usual, 0.0, std::plus()) / std::max(count, 1.0);
  double both = 0;
  double of_ranks = 0;
  double of_usual = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto [first, last] = std::ranges::equal_range(sorted, values[i]);
    const double rank = static_cast<double>((first - sorted.begin()) + (last - sorted.begin())) - count;
    both += rank * (usual[i] - mean_usual);
    of_ranks += rank * rank;
    of_usual += (usual[i] - mean_usual) * (usual[i] - mean_usual);
  }
  return of_ranks * of_usual > 0 ? both / std::sqrt(of_ranks * of_usual) : 0;
}

}  // namespace oriel
