#pragma once

#include "prepare/band.hpp"
#include "prepare/unmix.hpp"

namespace oriel {

/// The texels of a square this wide share their samples.
inline constexpr int shared_px = 4;

/// The chances that a texel shows the near surface alone, or a mixture, before its colour is seen.
struct Prior {
  float near;
  float mixed;

  [[nodiscard]] float far() const { return 1 - near - mixed; }
  [[nodiscard]] bool is_certain() const { return mixed == 0; }
};

/// What a texel's colour says of it, taken alone.
struct AlphaEstimate {
  float alpha;
  float variance;
  Rgba8 foreground;  ///< The near surface's own colour.
  Ground ground;
};

/// Explains each texel of the band by pairs of colours sampled round it, one from each surface, as in Wang
/// and Cohen (2007) and Gastal and Oliveira (2010). All pairs count, each by its likelihood. `pure` holds the
/// disparity of the texels that may be sampled, and NaN for the others. Texels outside the band are left
/// unset.
[[nodiscard]] Image<AlphaEstimate> estimate_alphas(const Image<Rgba8>& colour, const Band& band,
                                                   const Image<float>& pure, const Image<Prior>& priors,
                                                   float reach_px);

}  // namespace oriel
