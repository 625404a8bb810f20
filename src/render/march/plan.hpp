#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "render/sample/sample.hpp"
#include "scene/layered_image.hpp"

namespace oriel {

/// Depth may change by this many texels of parallax per texel for two steps to find a smooth surface.
inline constexpr float gentle_slope = 0.25f;
/// Covers the rounding to the nearest texel.
inline constexpr float slack_px = 1;
/// Bounds the work of rays that graze the photo's plane.
inline constexpr float least_step = 8;

/// What the rays of one tile of the frame have to do. plan.wgsl mirrors it.
struct TilePlan {
  /// For each layer, the slices in which a ray of this tile may hit it.
  std::array<std::uint32_t, max_layers> slices{};
  /// The nearness over which no ray moves more than a texel; a whole number.
  float step = 0;
  /// If not negative, every ray hits one gentle, opaque surface of the first layer near this nearness.
  float smooth_at = -1;

  [[nodiscard]] std::uint32_t occupied() const { return slices[0] | slices[1] | slices[2] | slices[3]; }
};

/// Neighbouring occupied slices. A march steps through runs and jumps over the gaps between them.
struct Run {
  int first;
  int last;

  [[nodiscard]] std::uint32_t bits() const { return slice_bits(first, last); }
  [[nodiscard]] float top() const { return static_cast<float>((last + 1) * slice_nearness); }
  [[nodiscard]] float bottom() const { return static_cast<float>(first * slice_nearness); }
};

/// Requires `slices` not to be zero.
[[nodiscard]] inline Run nearest_run(std::uint32_t slices) {
  const int above = std::countl_zero(slices);
  const int last = slice_count - 1 - above;
  return {.first = last + 1 - std::countl_one(slices << above), .last = last};
}

/// The plan for the tile whose first pixel is (x, y).
[[nodiscard]] TilePlan plan_tile(const LayeredImage& scene, const SceneView& view, int x, int y);

}  // namespace oriel
