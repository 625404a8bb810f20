#pragma once

#include <algorithm>
#include <vector>

#include "core/parallel.hpp"
#include "oriel/image.hpp"

namespace oriel {

/// Grows what is near, which is larger, by a texel. The splat has no matte, so the mixed colours along an
/// outline must move with it or they stay behind as a ghost.
template <class Depth>
[[nodiscard]] Image<Depth> with_near_grown(const Image<Depth>& depth) {
  Image<Depth> grown(depth.size());
  const int width = depth.width();
  parallel_for(depth.height(), [&](int y) {
    const Depth* const above = depth.row(std::max(y - 1, 0));
    const Depth* const here = depth.row(y);
    const Depth* const below = depth.row(std::min(y + 1, depth.height() - 1));
    std::vector<Depth> nearest(width + 2);
    for (int x = 0; x < width; ++x) nearest[x + 1] = std::max(std::max(above[x], below[x]), here[x]);
    Depth* const row = grown.row(y);
    for (int x = 0; x < width; ++x) row[x] = std::max(std::max(nearest[x], nearest[x + 2]), nearest[x + 1]);
  });
  return grown;
}

}  // namespace oriel
