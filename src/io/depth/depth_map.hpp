#pragma once

#include <cmath>

#include "oriel/depth.hpp"
#include "oriel/image.hpp"

namespace oriel {

/// Depth as a file or a model gives it, upright. Any value may occur, NaN included.
struct DepthMap {
  Image<float> values;
  float step = 0;   ///< Between the levels that the values were rounded to; 0 if they were not.
  float white = 1;  ///< The largest value that the format can store; 1 for floats.
  DepthKind kind = DepthKind::disparity;
  bool in_metres = false;    ///< Whether the scale of a distance is true. If not, only its shape counts.
  bool zero_is_sky = false;  ///< A distance of zero is where a renderer drew nothing, not a gap in a scan.
  bool has_colour = false;   ///< It came from a picture that is not grey.
};

/// Gives a picture's samples the meaning that its metadata states for black and for white.
[[nodiscard]] inline DepthMap rescale(DepthMap map, DepthKind kind, double black, double white) {
  const double gain = (white - black) / map.white;
  for (float& value : map.values.pixels()) value = static_cast<float>(black + gain * value);
  map.step *= static_cast<float>(std::abs(gain));
  map.kind = kind;
  return map;
}

}  // namespace oriel
