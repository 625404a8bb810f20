#include "io/depth/inverse_depth.hpp"

#include <array>
#include <cmath>

#include "io/depth/holes.hpp"
#include "io/depth/terraces.hpp"

namespace oriel {
namespace {

/// Leaves NaN for what is unknown and, in distances only, infinity for the sky.
void mark_unknown(DepthMap& map) {
  for (float& value : map.values.pixels()) {
    if (map.kind == DepthKind::disparity)
      value = std::isfinite(value) ? value : NAN;
    else if (value <= 0)
      value = map.zero_is_sky ? INFINITY : NAN;
  }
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

std::optional<Image<float>> to_inverse_depth(DepthMap map, const DepthRange& range) {
  mark_unknown(map);
  const std::optional<ValueRange> stored = range_of(map.values);
  if (!stored) return std::nullopt;
  if (shows_terraces(map, *stored)) smooth_terraces(map.values, map.step);
  if (range.invert)
    for (float& value : map.values.pixels())
      if (std::isfinite(value))
        value = static_cast<float>(static_cast<double>(stored->least) + stored->most - value);

  const bool is_distance = map.kind == DepthKind::distance;
  if (is_distance) distance_to_inverse(map.values, map.in_metres ? range.metres_per_unit : 1 / stored->most);
  if (is_distance && map.in_metres) {
    fill_holes(map.values, 0);
  } else {
    const ValueRange own = range_of(map.values).value_or(ValueRange{});
    fill_holes(map.values, own.least);
    stretch(map.values, own, {.least = 1 / range.far_m, .most = 1 / range.near_m});
  }
  return std::move(map.values);
}

bool looks_inverted(const Image<float>& inverse_depth) {
  // Means over the thirds of a coarse grid.
  constexpr int samples = 48;
  std::array<double, 3> rows{};
  std::array<double, 3> columns{};
  ValueRange range{.least = INFINITY, .most = 0};
  for (int j = 0; j < samples; ++j)
    for (int i = 0; i < samples; ++i) {
      const float value = inverse_depth((2 * i + 1) * inverse_depth.width() / (2 * samples),
                                        (2 * j + 1) * inverse_depth.height() / (2 * samples));
      rows[3 * j / samples] += 3.0 * value / (samples * samples);
      columns[3 * i / samples] += 3.0 * value / (samples * samples);
      range = {.least = std::min(range.least, value), .most = std::max(range.most, value)};
    }
  const double bottom_lead = rows[2] - rows[0];
  const double middle_lead = columns[1] - (columns[0] + columns[2]) / 2;
  return bottom_lead + middle_lead < -0.15 * (range.most - range.least) - 1e-6 * range.most;
}

}  // namespace oriel
