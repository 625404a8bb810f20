#pragma once

#include "prepare/outline_cells.hpp"

namespace oriel {

/// From 0 to 1: how much hair or fur each outline has. Ground often has the subject's colours by chance, but
/// as often far from the outline as close to it. So hair is whatever there is more of close by. `cover` is
/// the near surface's share by the depth map, which sees some hair.
[[nodiscard]] OutlineCells survey_hair(const Sheet& sheet, const Band& band, const Image<float>& cover,
                                       const BandWidths& widths);

}  // namespace oriel
