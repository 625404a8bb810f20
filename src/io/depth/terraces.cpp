#include "io/depth/terraces.hpp"

#include <cmath>
#include <vector>

namespace oriel {
namespace {

/// Equal values in a row or column. Where the neighbour is one step away, the true surface crossed the
/// midpoint of the two levels; a line from there to the terrace's centre restores a ramp of any width.
struct Terrace {
  int end = 0;  ///< One past the last sample.
  float level = NAN;
  float centre = 0;
  float slope_before = 0;
  float slope_after = 0;
  float weight = 0;  ///< The shorter way across a terrace follows the slope, and says more.

  [[nodiscard]] float rise(int index) const {
    const float offset = static_cast<float>(index) - centre;
    return offset * (offset < 0 ? slope_before : slope_after);
  }
};

/// The terrace that starts at `start` on a line of `count` samples, after one at `level_before`.
Terrace find_terrace(const float* line, std::ptrdiff_t stride, int count, int start, float level_before,
                     float step) {
  const float level = line[start * stride];
  int end = start + 1;
  while (end < count && line[end * stride] == level) ++end;
  const float level_after = end < count ? line[end * stride] : NAN;
  const float per_sample = 1 / static_cast<float>(end - start);
  const auto slope = [&](float change) { return std::abs(change) < 1.5f * step ? change * per_sample : 0; };
  return {.end = end,
          .level = level,
          .centre = static_cast<float>(start + end - 1) / 2,
          .slope_before = slope(level - level_before),
          .slope_after = slope(level_after - level),
          .weight = per_sample * per_sample};
}

}  // namespace

void smooth_terraces(ImageView<float> values, float step) {
  // Terraces are found ahead of the sample that is written, so the work can be done in place.
  std::vector<Terrace> columns(values.width());
  for (int y = 0; y < values.height(); ++y) {
    Terrace across;
    for (int x = 0; x < values.width(); ++x) {
      Terrace& down = columns[x];
      if (x == across.end) across = find_terrace(values.row(y), 1, values.width(), x, across.level, step);
      if (y == down.end)
        down = find_terrace(&values(x, 0), values.stride(), values.height(), y, down.level, step);
      values(x, y) +=
          (across.weight * across.rise(x) + down.weight * down.rise(y)) / (across.weight + down.weight);
    }
  }
}

}  // namespace oriel
