#pragma once

#include <array>

#include "prepare/sheet.hpp"

namespace oriel {

/// Colours sampled from one surface.
struct Palette {
  static constexpr int count = 16;
  alignas(64) std::array<float, count> r, g, b;
  float spread;  ///< How far from the closest sample another colour of that surface usually lies, in levels.
};

/// How well the near surface, the far one and a mixture of the two explain a colour. These are probability
/// densities, with heavy tails so that the closer of two unlike palettes still wins.
struct Explanation {
  float near = 0;
  float far = 0;
  float mixed = 0;
  // If it is a mixture:
  float alpha = 0;
  float variance = 0;  ///< Of alpha.
  vec3 foreground{0};
};

[[nodiscard]] float likelihood(const Palette& palette, vec3 colour);

/// Tries the colour against the line between every pair of a near and a far sample.
[[nodiscard]] Explanation explain(const Palette& near, const Palette& far, vec3 colour);

}  // namespace oriel
