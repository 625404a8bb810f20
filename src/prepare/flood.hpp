#pragma once

#include <cstdint>
#include <vector>

#include "prepare/front.hpp"

namespace oriel {

/// The texels that a set of seeds has spread over.
struct Flood {
  static constexpr std::int32_t none = -1;

  Image<std::int32_t> seed;    ///< For each texel, the index of the closest seed that got there, or `none`.
  std::vector<Point> reached;  ///< In reading order.
};

/// The texels whose seed is not `none`, in reading order.
[[nodiscard]] std::vector<Point> reached_points(const Image<std::int32_t>& seed);

/// Spreads each seed from its `at` over the connected texels where `allowed(seed, texel)` holds.
/// Seeds meet halfway between them, so the result is a Voronoi diagram with obstacles.
template <class Seed, class Allowed>
[[nodiscard]] Flood flood(Size size, const std::vector<Seed>& seeds, const Allowed& allowed) {
  Image<std::int32_t> owner = filled(size, Flood::none);
  std::vector<Point> starts;
  for (std::int32_t i = 0; i < std::ssize(seeds); ++i) {
    if (at(owner, seeds[i].at) != Flood::none) continue;
    at(owner, seeds[i].at) = i;
    starts.push_back(seeds[i].at);
  }
  for (Front front(size, starts); !front.empty();) {
    front.advance([&](Point p, const auto& reach) {
      const std::int32_t index = at(owner, p);
      const Seed& seed = seeds[index];
      for (const Point way : four_ways) {
        const Point q = p + way;
        if (!inside(size, q)) continue;
        const std::int32_t rival = at(owner, q);
        if (rival == index ||
            (rival != Flood::none && length_squared(q - seeds[rival].at) <= length_squared(q - seed.at)))
          continue;
        if (!allowed(seed, q)) continue;
        at(owner, q) = index;
        reach(q);
      }
    });
  }
  std::vector<Point> reached = reached_points(owner);
  return {.seed = std::move(owner), .reached = std::move(reached)};
}

}  // namespace oriel
