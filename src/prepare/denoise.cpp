#include "prepare/denoise.hpp"

#include <utility>

namespace oriel {

void settle_in_betweens(Image<float>& disparity, ImageView<const Rgba8> colour) {
  struct Change {
    Point at;
    float disparity;
  };
  const Size size = disparity.size();
  const auto changes = collect_rows<Change>(size.height, [&](int y, std::vector<Change>& found) {
    const auto consider = [&](Point p, Point way, float first, float second) {
      if (first * second <= cliff_px * cliff_px || std::min(std::abs(first), std::abs(second)) <= cliff_px)
        return;
      const float wider =
          at(disparity, clamped(size, p + 2 * way)) - at(disparity, clamped(size, p - 2 * way));
      if (std::abs(wider) > 1.5f * std::abs(first + second)) return;  // A slope.
      const auto difference = [&](Point q) {
        return length_squared(rgb(at(colour, q)) - rgb(at(colour, p)));
      };
      const Point likest = difference(p - way) < difference(p + way) ? p - way : p + way;
      found.push_back({.at = p, .disparity = at(disparity, likest)});
    };
    const float* const above = disparity.row(std::max(y - 1, 0));
    const float* const row = disparity.row(y);
    const float* const below = disparity.row(std::min(y + 1, size.height - 1));
    for (int x = 1; x + 1 < size.width; ++x) {
      consider({x, y}, {0, 1}, row[x] - above[x], below[x] - row[x]);
      consider({x, y}, {1, 0}, row[x] - row[x - 1], row[x + 1] - row[x]);
    }
  });
  for (const Change& change : changes) at(disparity, change.at) = change.disparity;
}

void smooth_within_surfaces(Image<float>& disparity) {
  // A bend of more than this is the surface's shape.
  constexpr float noise_px = 0.8f;
  const Size size = disparity.size();
  Image<float> smoothed(size);
  for (const int stride_px : {1, 2}) {
    const float steepest_px = 2 * cliff_px * static_cast<float>(stride_px);
    parallel_for(size.height, [&](int y) {
      const float* const own = disparity.row(y);
      float* const result = smoothed.row(y);
      std::copy_n(own, size.width, result);
      // Neighbours count in opposite pairs, so that no slope bends near a cliff or the border.
      for (const Point way : axes) {
        const Point step = way * stride_px;
        if (!inside(size, {0, y + step.y}) || !inside(size, {0, y - step.y})) continue;
        const float* const a = disparity.row(y + step.y);
        const float* const b = disparity.row(y - step.y);
        for (int x = step.x; x < size.width - step.x; ++x) {
          const float bend = a[x + step.x] + b[x - step.x] - 2 * own[x];
          const float excess =
              std::max(std::abs(bend) - noise_px, std::abs(a[x + step.x] - b[x - step.x]) - steepest_px);
          result[x] += bend * (excess < 0 ? 1.0f / 9 : 0.0f);
        }
      }
    });
    std::swap(disparity, smoothed);
  }
}

}  // namespace oriel
