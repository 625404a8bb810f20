#include "prepare/front.hpp"

#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include "prepare/flood.hpp"
#include "support/scenes.hpp"

namespace oriel::test {
namespace {

constexpr Size field_size{.width = 400, .height = 203};

/// Enough for the rings round them to be shared among the cores.
std::vector<Point> scattered_points() {
  Dice dice(3);
  std::vector<Point> points(150);
  for (Point& p : points) p = {dice(0, field_size.width - 1), dice(0, field_size.height - 1)};
  return points;
}

TEST(Front, ReachesEachTexelInTheRingOfItsDistance) {
  const std::vector starts = scattered_points();
  Image<int> rings(field_size, -1);
  for (const Point p : starts) at(rings, p) = 0;
  int ring = 0;
  for (Front front(field_size, starts); !front.empty();) {
    ++ring;
    front.advance([&](Point p, const auto& reach) {
      for (const Point way : four_ways) {
        if (!inside(field_size, p + way) || at(rings, p + way) >= 0) continue;
        at(rings, p + way) = ring;
        reach(p + way);
      }
    });
  }
  for (int y = 0; y < field_size.height; ++y) {
    for (int x = 0; x < field_size.width; ++x) {
      int steps = field_size.width + field_size.height;
      for (const Point p : starts) steps = std::min(steps, std::abs(p.x - x) + std::abs(p.y - y));
      ASSERT_EQ(rings(x, y), steps) << x << ", " << y;
    }
  }
}

TEST(Front, FloodsTheSameForAnyNumberOfThreads) {
  struct Seed {
    Point at;
  };
  std::vector<Seed> seeds;
  for (const Point p : scattered_points()) seeds.push_back({p});
  const auto with_threads = [&](int count) {
    const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, count);
    return tbb::task_arena(count).execute(
        [&] { return flood(field_size, seeds, [](const Seed&, Point) { return true; }); });
  };
  const Flood alone = with_threads(1);
  EXPECT_EQ(std::ssize(alone.reached), field_size.area());
  for (const int count : {2, 7})
    EXPECT_TRUE(std::ranges::equal(with_threads(count).seed.pixels(), alone.seed.pixels())) << count;
}

}  // namespace
}  // namespace oriel::test
