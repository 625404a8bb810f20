#include "prepare/flood.hpp"

namespace oriel {

std::vector<Point> reached_points(const Image<std::int32_t>& seed) {
  return collect_rows<Point>(seed.height(), [&](int y, std::vector<Point>& found) {
    const std::int32_t* const row = seed.row(y);
    for_the_few(
        seed.width(), [&](int x) { return row[x] != Flood::none; }, [&](int x) { found.emplace_back(x, y); });
  });
}

}  // namespace oriel
