#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "oriel/image.hpp"

namespace oriel {

inline constexpr int patch_px = 8;

/// What a patch should look like, with a weight of at most 16 for each channel of each texel.
struct PatchTarget {
  static constexpr int values = patch_px * patch_px * 4;
  alignas(64) std::array<std::int16_t, values> levels;
  alignas(64) std::array<std::int16_t, values> weights;
};

/// The weighted sum of squared differences from the patch whose first texel is `corner`.
[[nodiscard]] int patch_cost(const PatchTarget& target, const Rgba8* corner, std::ptrdiff_t stride);

}  // namespace oriel
