#pragma once

#include <optional>

#include "io/depth/depth_map.hpp"

namespace oriel {

struct ValueRange {
  float least = 0;
  float most = 0;
};

/// The range of the finite values, if there are any.
[[nodiscard]] std::optional<ValueRange> range_of(const Image<float>& values);

/// In 1/m: of what lies `share` of the way from near to far, evenly in distance. Far must be finite.
[[nodiscard]] float inverse_of_share(float share, const DepthRange& range);

/// In 1/m, finite and never negative, at the map's own size. Gives nothing if the map has no usable value.
[[nodiscard]] std::optional<Image<float>> to_inverse_depth(DepthMap map, const DepthRange& range);

/// From -1 to 1: how far, read as its kind says, the bottom and middle stand in front of the top and sides,
/// as they do in most photos. Real maps give 0.3 or more, and a flat one 0.
[[nodiscard]] double likeness_to_photos(const DepthMap& map);

}  // namespace oriel
