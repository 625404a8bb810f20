#pragma once

#include <vector>

#include "prepare/cliffs.hpp"

namespace oriel {

/// A T-junction: the place where an outline goes behind something nearer.
struct Junction {
  Cliff cliff;  ///< One of the outline's, clear of the nearer thing.
  vec2 at;
  vec2 ahead;    ///< The outline's direction there, towards the hidden part.
  vec2 to_near;  ///< Square to that, towards the outline's near side.
};

/// The junctions of the outlines that are straight enough there to say where they go on.
[[nodiscard]] std::vector<Junction> find_junctions(const Image<float>& disparity,
                                                   const std::vector<Cliff>& cliffs);

}  // namespace oriel
