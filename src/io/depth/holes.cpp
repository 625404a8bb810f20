#include "io/depth/holes.hpp"

#include <cmath>
#include <vector>

namespace oriel {
namespace {

struct Run {
  int y, left, right;  ///< `right` is one past the last sample.
};

/// Fills the row of the hole at (x, y) from its farther end.
Run fill_run(Image<float>& nearness, int x, int y, float background) {
  Run run{.y = y, .left = x, .right = x};
  float* row = nearness.row(y);
  while (run.left > 0 && std::isnan(row[run.left - 1])) --run.left;
  while (run.right < nearness.width() && std::isnan(row[run.right])) ++run.right;
  const float farther =
      std::fmin(run.left > 0 ? row[run.left - 1] : NAN, run.right < nearness.width() ? row[run.right] : NAN);
  std::fill(row + run.left, row + run.right, std::isnan(farther) ? background : farther);
  return run;
}

void fill_hole(Image<float>& nearness, int seed_x, int seed_y, float background) {
  std::vector<Run> runs{fill_run(nearness, seed_x, seed_y, background)};
  std::ptrdiff_t area = 0;
  for (std::size_t next = 0; next < runs.size(); ++next) {
    const Run run = runs[next];
    area += run.right - run.left;
    for (const int y : {run.y - 1, run.y + 1})
      for (int x = run.left; x < run.right; ++x)
        if (nearness.size().contains(x, y) && std::isnan(nearness(x, y)))
          runs.push_back(fill_run(nearness, x, y, background));
  }
  if (area <= nearness.size().area() / 50) return;
  for (const Run& run : runs)
    std::fill(nearness.row(run.y) + run.left, nearness.row(run.y) + run.right, background);
}

/// A few rows with no value at all have no ends to be filled from, and take the nearest row that has one.
void fill_lost_rows(Image<float>& nearness) {
  const int height = nearness.height();
  const auto is_lost = [&](int y) {
    return std::all_of(nearness.row(y), nearness.row(y) + nearness.width(),
                       [](float value) { return std::isnan(value); });
  };
  for (int top = 0, end = 0; top < height; top = end + 1) {
    for (end = top; end < height && is_lost(end);) ++end;
    if (end - top > height / 20) continue;
    for (int y = top; y < end; ++y) {
      const bool from_above = top > 0 && (end == height || y - top < end - y);
      std::copy_n(nearness.row(from_above ? top - 1 : end), nearness.width(), nearness.row(y));
    }
  }
}

}  // namespace

void fill_holes(Image<float>& nearness, float background) {
  fill_lost_rows(nearness);
  for (int y = 0; y < nearness.height(); ++y)
    for (int x = 0; x < nearness.width(); ++x)
      if (std::isnan(nearness(x, y))) fill_hole(nearness, x, y, background);
}

}  // namespace oriel
