#pragma once

#include <limits>
#include <vector>

#include "prepare/cliffs.hpp"
#include "prepare/flood.hpp"
#include "prepare/outline.hpp"
#include "prepare/sheet.hpp"

namespace oriel {

/// A texel near an outline, which shows some of both surfaces.
struct MatteTexel {
  Point at;
  float outside_px;  ///< How far outside the near surface it is; negative inside.
  float near;        ///< The two surfaces' disparities.
  float far;
  Rgba8 foreground{};   ///< A guess at the near surface's own colour, with its share of the texel as alpha.
  float certainty = 0;  ///< From 0 to 1: how well the colour behind can be told from its surroundings.
  /// How far the colour behind may move towards it. More than the background's grain would be a ghost.
  float most_trace = std::numeric_limits<float>::infinity();
  bool is_fur = false;  ///< Plainly part of the near surface, though well outside its outline.
};

/// `band` is where `hidden` continues the far side of `cliffs` under the near one.
[[nodiscard]] std::vector<MatteTexel> matte_of(const Sheet& sheet, const std::vector<Cliff>& cliffs,
                                               const Flood& band, const Image<float>& hidden,
                                               const MatteScale& scale);

/// Moves the guesses in `front` and `behind` so that they composite to `seen`, each as far as it is in
/// doubt. Raises alpha where no likely colour could do that otherwise.
void unmix(Rgba8 seen, const MatteTexel& texel, Rgba8& front, Rgba8& behind);

}  // namespace oriel
