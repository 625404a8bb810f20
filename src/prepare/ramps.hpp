#pragma once

#include <vector>

#include "prepare/sheet.hpp"

namespace oriel {

/// A cut through a blurred depth edge, at its steepest texel.
struct Ramp {
  Point at;
  vec2 uphill;  ///< A unit vector towards the near side.
  /// How far each side's plateau is.
  float near_px;
  float far_px;
  /// The plateaus' disparities.
  float near;
  float far;
  /// From 0 to 1. It fades where an edge flattens into a slope, so that sharpening leaves no seam there.
  float strength;
};

/// Finds the depth edges. A real slope is none: it is much longer than the map's edges are blurred.
[[nodiscard]] std::vector<Ramp> find_ramps(const Image<float>& disparity, float depth_texel_px);

}  // namespace oriel
