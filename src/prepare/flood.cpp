#include "prepare/flood.hpp"

namespace oriel {

std::vector<Point> reached_points(const Image<std::int32_t>& seed) {
  return collect_rows<Point>(seed.height(), [&](int y, std::vector<Point>& found) {
    const std::int32_t* const row = seed.row(y);
    for (int x = 0; x < seed.width(); ++x)
      if (row[x] != Flood::none) found.emplace_back(x, y);
  });
}

}  // namespace oriel
