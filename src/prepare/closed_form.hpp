#pragma once

#include <array>

namespace oriel {

/// A square of the matting problem, small enough to stay in the cache while it is solved.
struct MattingTile {
  static constexpr int side = 48;
  static constexpr int texels = side * side;
  /// The texels this close to the border lie in fewer windows than the rest, and must be fixed.
  static constexpr int rim = 2;
  using Plane = std::array<float, texels>;

  alignas(64) std::array<Plane, 3> colour;  ///< From -0.5 to 0.5.
  alignas(64) Plane value;                  ///< The estimate for each texel alone, and then the result.
  alignas(64) Plane weight;                 ///< How sure that estimate is. Zero fixes the texel.
};

/// Closed-form matting (Levin, Lischinski and Weiss 2008): in each window of 3x3 the values should be a
/// linear function of the colours. Minimises that error plus the weighted distance from the estimates, by
/// conjugate gradients. The Laplacian is applied with box filters and never stored (He, Sun and Tang 2010).
void solve_matting(MattingTile& tile);

}  // namespace oriel
