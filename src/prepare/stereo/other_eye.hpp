#pragma once

#include <optional>

#include "prepare/stereo/eyes.hpp"

namespace oriel {

/// The other eye of a pair, as a source of what is hidden from this one. The two pictures have one size.
struct OtherEye {
  ImageView<const Rgba8> colour;
  ImageView<const float> inverse_depth;  ///< Any size: it is stretched over the colour.
  float shift_px_m = 0;  ///< How far to the right it sees a point, for each unit of inverse depth.
  vec2 offset_px{0};     ///< And how far off it sees one at infinity.
  vec3 gain{1};          ///< Brings its colours to this eye's.
  bool wraps = false;

  /// The colour of the point at this eye's `pixel` and that depth, unless it is hidden from both.
  [[nodiscard]] std::optional<Rgba8> colour_at(vec2 pixel, float point_inverse_depth) const;
};

}  // namespace oriel
