#pragma once

#include <vector>

#include "prepare/hidden_depth.hpp"
#include "prepare/matte.hpp"
#include "prepare/sheet.hpp"

namespace oriel {

/// A sheet taken apart at its cliffs.
struct Peeled {
  Sheet front;  ///< Its colours at outlines are guesses until `unmix_outlines`.
  Sheet behind;
  Mask holes;  ///< Where the colour of `behind` is not known.
  std::vector<MatteTexel> matte;
  std::vector<Point> skirt;
};

/// Cuts a sheet along its cliffs. The near side keeps a soft outline and a transparent skirt. The far side
/// moves, for a few texels, to the sheet behind, where it carries on under the near side.
[[nodiscard]] Peeled peel(const Sheet& sheet, const std::vector<Cliff>& cliffs, const MatteScale& scale);

/// Once the holes are filled, makes the two sheets composite to `whole` again.
void unmix_outlines(Peeled& peeled, const Sheet& whole);

/// Makes a layer transparent round the cliffs that are left, which no sheet behind it will serve.
void clear_cliffs(Sheet& layer, const Sheet& whole, bool is_last);

}  // namespace oriel
