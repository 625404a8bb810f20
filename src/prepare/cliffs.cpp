#include "prepare/cliffs.hpp"

#include <utility>

namespace oriel {
namespace {

/// A lower step is most often noise, so it counts only within `tail_px` of one this high.
constexpr float sure_share = 1.33f;
constexpr int tail_px = 8;

std::vector<Cliff> steps_of(const Sheet& sheet) {
  const Size size = sheet.size();
  const Image<float>& disparity = sheet.disparity;
  const float steepest = std::max(2 * least_cliff, 10 * unit_slope(size));
  return collect_rows<Cliff>(size.height, [&](int y, std::vector<Cliff>& found) {
    const auto consider = [&](Point p, Point way) {
      const Point q = p + way;
      if (at(sheet.colour, p).a == 0 || at(sheet.colour, q).a == 0) return;
      // A surface that is as steep before and after is a slope, up to a point.
      const float step = at(disparity, p) - at(disparity, q);
      const float before = at(disparity, clamped(size, p - way)) - at(disparity, p);
      const float after = at(disparity, q) - at(disparity, clamped(size, q + way));
      if (std::abs(step) < steepest && std::min(before / step, after / step) > 0.5f) return;
      found.push_back(step > 0 ? Cliff{.at = p, .across = q} : Cliff{.at = q, .across = p});
    };
    const float* const row = disparity.row(y);
    const float* const below = disparity.row(std::min(y + 1, size.height - 1));
    const auto consider_both = [&](int x) {
      if (x + 1 < size.width && std::abs(row[x] - row[x + 1]) > least_cliff) consider({x, y}, {1, 0});
      if (std::abs(row[x] - below[x]) > least_cliff) consider({x, y}, {0, 1});
    };
    const auto steps = [&](int x) {
      const float across = std::abs(row[x] - row[x + 1]);
      const float down = std::abs(row[x] - below[x]);
      return std::max(across, down) > least_cliff;
    };
    for_the_few(size.width - 1, steps, consider_both);
    consider_both(size.width - 1);
  });
}

}  // namespace

std::vector<Cliff> find_cliffs(const Sheet& sheet) {
  std::vector<Cliff> cliffs = steps_of(sheet);
  Mask doubted = empty_mask(sheet.size());
  std::vector<Point> sure;
  for (const Cliff& cliff : cliffs) {
    at(doubted, cliff.at) = 1;
    if (at(sheet.disparity, cliff.at) - at(sheet.disparity, cliff.across) > sure_share * least_cliff)
      sure.push_back(cliff.at);
  }
  for (const Point p : sure) at(doubted, p) = 0;
  erase_connected(doubted, sure, tail_px);
  std::erase_if(cliffs, [&](const Cliff& cliff) { return at(doubted, cliff.at) != 0; });
  return cliffs;
}

std::vector<Cliff> highest_cliffs(const Sheet& sheet, std::vector<Cliff> cliffs, float share) {
  constexpr int cell_px = 4;
  const auto height = [&](const Cliff& cliff) {
    return at(sheet.disparity, cliff.at) - at(sheet.disparity, cliff.across);
  };
  Image<float> highest(
      {.width = sheet.size().width / cell_px + 1, .height = sheet.size().height / cell_px + 1}, 0);
  for (const Cliff& cliff : cliffs)
    at(highest, cliff.at / cell_px) = std::max(at(highest, cliff.at / cell_px), height(cliff));
  std::erase_if(cliffs, [&](const Cliff& cliff) {
    const auto overshadows = [&](Point way) {
      return share * at(highest, clamped(highest.size(), cliff.at / cell_px + way)) > height(cliff);
    };
    return overshadows({0, 0}) || std::ranges::any_of(eight_ways, overshadows);
  });
  return cliffs;
}

}  // namespace oriel
