#pragma once

#include <functional>
#include <limits>

#include "prepare/flood.hpp"
#include "prepare/surfaces.hpp"

namespace oriel {

/// How far from the depth's outline the photo's may lie, in texels.
struct BandWidths {
  float blur_px;  ///< The width of the depth map's edges.
  float hair_px;  ///< How far out hair is looked for.

  /// How far out of place the depth's outline usually is.
  [[nodiscard]] float error_px() const { return 0.25f + 0.07f * blur_px; }
  /// Farther than this from it, a texel is seldom on the wrong side.
  [[nodiscard]] float doubt_px() const { return std::max(0.4f * blur_px + 1, 2.0f); }
  /// How far past an outline its glow and the tips of its fur reach.
  [[nodiscard]] float fringe_px() const { return 2.3f + 0.09f * hair_px; }
  /// How far from a texel colours are sampled, which must get past the band.
  [[nodiscard]] float sampling_px() const { return 1.2f * std::max(inward_px(), hair_px); }
  [[nodiscard]] float inward_px() const { return blur_px + 2; }
  /// Hair need not be told from a surface that is hardly behind it.
  [[nodiscard]] float outward_px(float jump) const {
    return std::max(inward_px(), hair_px * glm::smoothstep(0.0f, 0.25f * full_disparity, jump));
  }
};

/// The texels on both sides of each cliff, which the photo may give to either surface.
struct Band {
  struct Shore {
    Point at;
    Point across;
    Sides sides;  ///< Its share is 1 on the near side of the cliff, and 0 on the far side.
  };

  std::vector<Shore> shores;
  Flood flood;  ///< From `shores`.
  Surfaces sides;

  [[nodiscard]] bool holds(Point p) const { return at(flood.seed, p) != Flood::none; }
  [[nodiscard]] const Shore& shore_of(Point p) const { return shores[at(flood.seed, p)]; }
  /// From the cliff; negative on its near side.
  [[nodiscard]] float outside_px(Point p) const {
    const Shore& shore = shore_of(p);
    return (glm::length(vec2(p - shore.at)) + 0.5f) * (1 - 2 * shore.sides.share);
  }
};

/// It goes on past its widths wherever `cover`, the near surface's share by the depth map, shows something.
[[nodiscard]] Band band_round_cliffs(const Sheet& sheet, const Image<float>& cover, const BandWidths& widths);

/// Marks a texel that may not be sampled for a surface's colour.
inline constexpr float impure = std::numeric_limits<float>::quiet_NaN();

/// The disparity of the texels that are well clear of the outlines, or on the spine of a thing or a gap too
/// thin for that. The others are `impure`, as is any in the band that `is_unfit`.
[[nodiscard]] Image<float> clear_of_outlines(const Sheet& sheet, const Band& band, const BandWidths& widths,
                                             const std::function<bool(Point)>& is_unfit);

}  // namespace oriel
