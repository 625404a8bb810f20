#pragma once

#include "prepare/ramps.hpp"
#include "prepare/surfaces.hpp"

namespace oriel {

/// Turns inverse depth into disparity, and back.
struct DisparityScale {
  float farthest = 0;
  float per_unit = 1;  ///< Disparity for each 1/m.
  float most = 0;      ///< The disparity of the map's nearest point.

  [[nodiscard]] float disparity_of(float inverse_depth) const {
    return (inverse_depth - farthest) * per_unit;
  }
  [[nodiscard]] float inverse_depth_of(float disparity) const { return farthest + disparity / per_unit; }
};

/// The usual range of a map, without its stray texels, becomes `full_disparity`; or `least_span`, if that is
/// more.
[[nodiscard]] DisparityScale disparity_scale(ImageView<const float> inverse_depth, float least_span);

enum class Care : std::uint8_t {
  full,
  quick,  ///< Leaves noise on the surfaces, and tangles such as hair as they are.
};

/// How many times finer a map with these edges is than its detail.
[[nodiscard]] float enlargement_of(const EdgeSurvey& edges, Care care);

/// A depth map's surfaces, at the resolution that it really has.
struct SettledMap {
  Surfaces surfaces;
  EdgeSurvey edges;  ///< As they were before, in texels of `surfaces`.
  DepthNoise noise;
};

/// Depends on the map alone, unless that has much more detail than a photo of `photo` pixels can show.
[[nodiscard]] SettledMap settle(ImageView<const float> inverse_depth, const DisparityScale& scale, Size photo,
                                Care care);

}  // namespace oriel
