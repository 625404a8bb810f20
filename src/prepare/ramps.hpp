#pragma once

#include <vector>

#include "prepare/sheet.hpp"

namespace oriel {

/// The surface on one side of a ramp.
struct Plateau {
  float distance_px;  ///< From the ramp's centre to where the blur ends.
  float disparity;    ///< Continued to the ramp's centre.
  float slope;        ///< Per texel uphill.

  [[nodiscard]] float disparity_at(float uphill_px) const { return disparity + slope * uphill_px; }
};

/// A cut through a blurred depth edge, at its steepest texel.
struct Ramp {
  Point at;
  vec2 uphill;  ///< A unit vector towards the near side.
  float peak_slope;
  Plateau near;
  Plateau far;
  bool thin = false;  ///< Whether the near side is narrower than the blur.

  [[nodiscard]] float jump() const { return near.disparity - far.disparity; }
  [[nodiscard]] float width_px() const { return near.distance_px + far.distance_px; }
  /// From 0 to 1. It fades where an edge flattens into a slope, so that sharpening leaves no seam there.
  [[nodiscard]] float strength() const;
};

/// The width of the map's usual edge, which is how blurred it is; 0 if it has none.
[[nodiscard]] float usual_ramp_px(const Image<float>& disparity, float depth_texel_px);

/// Finds the blurred depth edges. A real slope is none: it is much longer than the map's edges are blurred.
[[nodiscard]] std::vector<Ramp> find_ramps(const Image<float>& disparity, float usual_px);

}  // namespace oriel
