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

/// In 1/m, finite and never negative, at the map's own size. Gives nothing if the map has no usable value.
[[nodiscard]] std::optional<Image<float>> to_inverse_depth(DepthMap map, const DepthRange& range);

/// Whether the top and sides together stand well in front of the bottom and middle: the reverse of most
/// photos.
[[nodiscard]] bool looks_inverted(const Image<float>& inverse_depth);

}  // namespace oriel
