#pragma once

// What a Gaussian leaves on the frame (Zwicker et al. 2001, "EWA Volume Splatting"). gaussians.wgsl mirrors
// this.

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>
#include <optional>

#include "render/gaussians/gaussian_view.hpp"
#include "scene/gaussians.hpp"

namespace oriel::gaussians {

// Scenes are trained with these four, so they look right only with them.
inline constexpr float added_variance_px2 = 0.3f;
inline constexpr float faintest_alpha = 1.0f / 255;
inline constexpr float most_alpha = 0.99f;
inline constexpr float slope_reach =
    0.65f;  ///< In frames from the middle. Past it, perspective stretches no more.

/// A longer axis is shortened to this, which no frame can tell and which keeps its powers finite.
inline constexpr float longest_axis_px = 1e6f;
/// A pixel that lets less than this through takes no more Gaussians.
inline constexpr float least_clear = 1.0f / 2048;

struct Footprint {
  vec2 centre;
  vec2 reach;  ///< To where it falls below `faintest_alpha`.
  /// An offset is (shape.x * dx + shape.y * dy, shape.z * dy) in standard deviations. The usual quadratic
  /// form loses too many digits on a long, thin footprint.
  vec3 shape;
  float opacity;
  vec3 colour;
  float depth;

  /// The square of the number of standard deviations that it reaches.
  [[nodiscard]] float limit() const { return reach.y * shape.z * reach.y * shape.z; }
};

/// The first and last pixels of something, both included.
struct PixelRange {
  glm::ivec2 first;
  glm::ivec2 last;
};

/// Those of `area` that lie within its reach. There may be none.
[[nodiscard]] inline PixelRange pixels_of(const Footprint& footprint, Rect area) {
  const vec2 first(area.x, area.y);
  const vec2 last = first + extent_of(area.size()) - 1.0f;
  // Within the frame nothing is below -1, so truncating can stand in for rounding, which is slower.
  const vec2 low = glm::clamp(footprint.centre - footprint.reach, first, last + 1.0f);
  const vec2 high = glm::clamp(footprint.centre + footprint.reach, first - 1.0f, last);
  const glm::ivec2 below(low);
  return {.first = below + glm::ivec2(glm::lessThan(vec2(below), low)), .last = glm::ivec2(high + 1.0f) - 1};
}

/// Nothing if it is behind the eye, outside the frame or too faint.
[[nodiscard]] std::optional<Footprint> footprint_of(const Gaussians& scene, std::size_t index,
                                                    const GaussianView& view, Size frame);

}  // namespace oriel::gaussians
