#pragma once

#include <cmath>
#include <optional>
#include <string_view>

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
  bool has_colour = false;   ///< It came from a picture in colours that stand for no known scale.
  /// Programs disagree on what such a file holds, so `kind` is only the usual one.
  bool kind_is_open = false;
  std::string_view colour_scale{};  ///< The name of the false colours that it was decoded from, if any.
  bool scale_is_reversed = false;   ///< The values run from 1 at that scale's start to 0 at its end.
  std::optional<Rect> area{};       ///< The part of the picture that it covers, if not all.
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
