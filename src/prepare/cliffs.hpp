#pragma once

#include <vector>

#include "prepare/sheet.hpp"

namespace oriel {

/// Two neighbouring texels between which a sheet tears.
struct Cliff {
  Point at;      ///< On the near side.
  Point across;  ///< On the far side.
};

/// The cliffs between texels that the sheet holds, in reading order.
[[nodiscard]] std::vector<Cliff> find_cliffs(const Sheet& sheet);

/// A cliff that is less than this share as high as one close by is a ripple in that one's flank.
inline constexpr float ripple_share = 0.1f;

/// Those that are at least `share` as high as any other close by.
[[nodiscard]] std::vector<Cliff> highest_cliffs(const Sheet& sheet, std::vector<Cliff> cliffs, float share);

}  // namespace oriel
