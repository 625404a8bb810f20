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

/// Half the size. A coarse texel keeps the farthest of its four's surfaces and averages only that.
[[nodiscard]] Level halved(const Level& level);

/// A sheet after it is halved `halvings` times, with the roughness that it then has.
[[nodiscard]] Level reduced_level(const Sheet& sheet, const Mask& unknown, int halvings);

}  // namespace oriel
