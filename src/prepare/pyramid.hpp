#pragma once

#include "prepare/sheet.hpp"

namespace oriel {

/// A sheet at one scale of the patch search. Alpha holds how much fine texture there is, which would
/// otherwise be lost to the coarse scales and let a smooth patch pass for a rough one.
struct Level {
  Image<Rgba8> features;
  Image<float> disparity;
  Mask unknown;

  [[nodiscard]] Size size() const { return features.size(); }
};

/// The colours with their roughness as alpha. It is not measured at texels that are `unknown`.
[[nodiscard]] Image<Rgba8> with_roughness(const Image<Rgba8>& colour, const Mask& unknown);

/// Half the size. A coarse texel keeps the farthest of its four's surfaces and averages only that.
[[nodiscard]] Level halved(const Level& level);

}  // namespace oriel
