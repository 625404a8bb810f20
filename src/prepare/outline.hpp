#pragma once

#include <array>
#include <optional>
#include <vector>

#include "prepare/cliffs.hpp"
#include "prepare/sheet.hpp"

namespace oriel {

/// The widths that a matte works with, which grow with the picture.
struct MatteScale {
  float unit_px;   ///< About the blur of a sharp outline.
  float reach_px;  ///< How far out hair is looked for.
};

/// A few colours of one surface.
struct Samples {
  std::array<Rgba8, 9> colours{};
  int count = 0;
};

/// The spread of the far surface's colours.
struct Background {
  vec3 mean{0};
  mat3 precision{0};  ///< The inverse of the covariance.
};

/// What the photo shows on the two sides of a cliff.
struct Outline {
  Point at;    ///< The cliff's far texel.
  Point edge;  ///< Its near one.
  float near;  ///< The disparity there.
  vec2 outward;
  Samples foreground;                 ///< Never empty.
  std::optional<Background> close;    ///< From just outside a sharp outline.
  std::optional<Background> distant;  ///< From beyond any hair.
  /// How much the distant background's texels stand out from their neighbours, as a squared difference of
  /// colour; infinite if that is not known.
  float roughness;
};

[[nodiscard]] std::vector<Outline> outlines_of(const Sheet& sheet, const std::vector<Cliff>& cliffs,
                                               const MatteScale& scale);

}  // namespace oriel
