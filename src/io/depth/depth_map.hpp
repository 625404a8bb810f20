#pragma once

#include <cstdint>

#include "core/image.hpp"

namespace oriel {

enum class DepthKind : std::uint8_t {
  disparity,  ///< Linear in 1/distance, so larger is nearer.
  distance,   ///< Larger is farther.
};

/// Depth as a file or a model gives it, upright. Any value may occur, NaN included.
struct DepthMap {
  Image<float> values;
  float step = 0;  ///< Between the levels that the values were rounded to; 0 if they were not.
  DepthKind kind = DepthKind::disparity;
  bool in_metres = false;    ///< Whether the scale of a distance is true. If not, only its shape counts.
  bool zero_is_sky = false;  ///< A distance of zero is where a renderer drew nothing, not a gap in a scan.
};

}  // namespace oriel
