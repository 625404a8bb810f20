#pragma once

#include <vector>

#include "prepare/cliffs.hpp"
#include "prepare/matte.hpp"
#include "prepare/sheet.hpp"

namespace oriel {

/// A sheet taken apart at its cliffs.
struct Peeled {
  Sheet front;  ///< Its colours at outlines are guesses until `finish_front`.
  Sheet behind;
  Mask holes;  ///< Where the colour of `behind` is not known.
  std::vector<MatteTexel> matte;
  std::vector<Point> skirt;  ///< Where the near surfaces go on, transparent, past their outlines.
};

/// Cuts a sheet along its cliffs. The near side keeps a soft outline and a transparent skirt. The far side
/// moves, for a few texels, to the sheet behind, where it carries on under the near side.
[[nodiscard]] Peeled peel(const Sheet& sheet, const std::vector<Cliff>& cliffs, const MatteScale& scale);

/// Once the holes are filled, makes the two sheets composite to `whole` again.
void finish_front(Peeled& peeled, const Sheet& whole);

/// Where a hidden sheet ends under the near surface, a cliff leads up to its copy of that surface. This
/// makes `layer`, which is `whole` or its front, transparent there.
void clear_band_ends(Sheet& layer, const Sheet& whole);

}  // namespace oriel
