#pragma once

#include <vector>

#include "prepare/sheet.hpp"

namespace oriel {

/// A texel near an outline, which may show both surfaces.
struct MatteTexel {
  Point at;
  Point outline;  ///< The closest texel on the near side of the cliff.
  float outside_px;  ///< How far outside the near surface it is; negative inside.
  float near;  ///< The two surfaces' disparities.
  float far;

  float alpha = 0;     ///< The near surface's share.
  vec3 foreground{0};  ///< The near surface's own colour, as guessed from texels farther in.
  float certainty = 0;  ///< From 0 to 1: how well the colour behind can be told from its surroundings.
  bool stray = false;  ///< Belongs to the near surface even if nothing joins it to that.
};

/// The widths that a matte works with, which grow with the picture.
struct MatteScale {
  float grow_px;  ///< How far the near surface is taken to overhang its cliff when colour cannot tell.
  float reach_px;  ///< How far out hair is looked for.
};

/// Sets `alpha` and `foreground`.
void estimate_matte(std::vector<MatteTexel>& texels, const Sheet& sheet, const MatteScale& scale);

/// Moves the guesses in `front` and `behind` so that they composite to `seen`, each as far as it is in
/// doubt. Raises alpha where no colour could do that otherwise.
void unmix(Rgba8 seen, float certainty, Rgba8& front, Rgba8& behind);

}  // namespace oriel
