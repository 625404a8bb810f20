#pragma once

#include "prepare/sheet.hpp"

namespace oriel {

/// What it costs to divide a grid in two.
struct CutCosts {
  Image<float> gain;   ///< For taking a cell. It is negative for one that should be left.
  Image<float> right;  ///< For parting a cell from the next in its row.
  Image<float> below;  ///< And from the next in its column.
};

/// The cells to take. The problem is relaxed as by Chan, Esedoglu and Nikolova (2006), and solved in a fixed
/// number of Chambolle and Pock's (2011) steps, which suits a grid of a few hundred cells a side.
[[nodiscard]] Mask least_cut(const CutCosts& costs);

}  // namespace oriel
