#pragma once

#include "prepare/stereo/eyes.hpp"

namespace oriel {

/// Disparities are tried in groups of this many.
inline constexpr int disparity_group = 32;

/// The whole disparities that are tried.
struct DisparitySearch {
  int first = 0;
  int count = disparity_group;  ///< A multiple of `disparity_group`.
};

/// For each eye, in its own pixels. NaN is unknown.
struct Disparities {
  Image<float> left, right;
};

/// Semi-global matching along rows and columns (Hirschmüller 2008), of a cost that adds the census transform
/// to the difference in colour (Mei et al. 2011). The eyes must be level. The result does not depend on the
/// number of threads or the width of the vectors.
[[nodiscard]] Disparities match_semi_globally(const EyePair& eyes, DisparitySearch search);

}  // namespace oriel
