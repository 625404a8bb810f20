#pragma once

#include <optional>

#include "prepare/stereo/match.hpp"
#include "view/sphere.hpp"

namespace oriel {

/// The cameras that took a pair.
struct StereoRig {
  float baseline_m = 0;
  float fov_deg = 0;               ///< Across one eye of a flat pair.
  std::optional<SpherePart> part;  ///< What each eye of a panorama covers. The front hemisphere is VR180.
};

struct EyeDepth {
  Image<float> inverse_depth;  ///< In 1/m, finite and not negative. Radial for a panorama.
  Mask measured;               ///< Elsewhere it was filled in.
};

/// The maps have a size of their own. That of a flat pair's right eye lies over its `aligned` picture, and
/// all others over the pictures as they are.
using PairDepth = std::array<EyeDepth, 2>;

[[nodiscard]] std::expected<PairSurvey, PairFault> survey_pair(const EyePair& eyes, const StereoRig& rig);

/// The eyes must be in their true order.
[[nodiscard]] PairDepth measure_depth(const EyePair& eyes, const EyeAlignment& alignment,
                                      const StereoRig& rig);

/// Where wide areas could not be measured, takes the shape of `estimate`, which is a disparity of any size,
/// scale and offset. It is fitted to what was measured, and left out if it contradicts that.
void fill_from_estimate(EyeDepth& depth, const Image<float>& estimate);

}  // namespace oriel
