#pragma once

#include "prepare/samples.hpp"

namespace oriel {

/// Which of two surfaces each texel near an outline shows, and how much of it.
struct Matte {
  Surfaces surfaces;               ///< The share is alpha.
  Image<AlphaEstimate> estimates;  ///< Set wherever `surfaces` has two sides.
};

/// What others say of the near surface's share of each texel, from 0 to 1.
struct MatteHints {
  Image<float> cover;   ///< By the depth map.
  Image<float> people;  ///< By the camera's own matte of the people in the picture. May be empty.
};

/// Lets the photo place each cliff of `sheet`, and finds the hair beyond it. Sampled colours give each texel
/// an alpha of its own, and closed-form matting then makes those agree with the picture and with each other.
[[nodiscard]] Matte solve_matte(const Sheet& sheet, const MatteHints& hints, const BandWidths& widths);

}  // namespace oriel
