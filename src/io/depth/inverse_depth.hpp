#pragma once

#include <optional>

#include "io/depth/depth_map.hpp"

namespace oriel {

/// How the numbers of a depth map become distances.
struct DepthRange {
  float near_m = 1;           ///< Where the nearest value of a map with no true scale goes.
  float far_m = 10;           ///< And the farthest. May be infinite.
  float metres_per_unit = 1;  ///< For a map of true distances.
  bool invert = false;        ///< Mirrors the values within their own range.
};

struct ValueRange {
  float least = 0;
  float most = 0;
};

/// The range of the finite values, if there are any.
[[nodiscard]] std::optional<ValueRange> range_of(const Image<float>& values);

/// In 1/m, finite and never negative, at the map's own size. Gives nothing if the map has no usable value.
[[nodiscard]] std::optional<Image<float>> to_inverse_depth(DepthMap map, const DepthRange& range);

/// Whether the top and sides together stand well in front of the bottom and middle: the reverse of most
/// photos.
[[nodiscard]] bool looks_inverted(const Image<float>& inverse_depth);

}  // namespace oriel
