#pragma once

#include <vector>

#include "prepare/stereo/eyes.hpp"

namespace oriel {

/// One detail of the scene, in the pixels of each eye.
struct TiePoint {
  Point left;
  vec2 right;
};

struct TiePoints {
  std::vector<TiePoint> found;
  int tried = 0;  ///< How many corners of the left eye were looked for.
};

/// Looks in the right eye for corners from all over the left, by normalised correlation from coarse to fine.
/// The search goes `reach` of the width to each side, and a little up and down.
[[nodiscard]] TiePoints find_tie_points(const EyePair& eyes, float reach);

}  // namespace oriel
