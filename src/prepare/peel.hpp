#pragma once

#include <vector>

#include "prepare/cliffs.hpp"
#include "prepare/sheet.hpp"
#include "prepare/unmix.hpp"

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
[[nodiscard]] Peeled peel(Sheet sheet, const std::vector<Cliff>& cliffs, std::vector<MatteTexel> matte,
                          float px_per_disparity);

/// An outline that the photo does not show has no matte. This takes the corners off its steps.
void soften_outlines(Sheet& front, const std::vector<Point>& outline);

/// Once the holes are filled, makes the two sheets composite to the photo again.
void finish_front(Peeled& peeled);

/// Where a hidden sheet ends under the near surface, a cliff leads up to its copy of that surface. This
/// makes the sheet transparent there. `peel` does so itself.
void clear_band_ends(Sheet& sheet);

}  // namespace oriel
