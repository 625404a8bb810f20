#pragma once

#include <array>
#include <vector>

#include "oriel/colour.hpp"
#include "view/camera.hpp"

// The spaces that frames are drawn in. Light is linear, and SDR's white is 1. For HLG it is the scene's
// light, so that each channel has a curve of its own. render/gpu/target.wgsl mirrors the curves.

namespace oriel {

inline constexpr float reference_white_nits = 203;  // ITU-R BT.2408.
inline constexpr float pq_peak_nits = 10'000;
inline constexpr float hlg_peak_nits = 1000;
inline constexpr float hlg_system_gamma = 1.2f;
inline constexpr vec3 rec2020_luminance{0.2627f, 0.6780f, 0.0593f};

[[nodiscard]] constexpr bool is_hdr(ColourSpace space) {
  return space == ColourSpace::pq || space == ColourSpace::hlg;
}

/// The light of the highest level.
[[nodiscard]] float peak_of(ColourSpace space);
/// Levels run from 0 to 1.
[[nodiscard]] float light_of(ColourSpace space, float level);
[[nodiscard]] float level_of(ColourSpace space, float light);

/// `level_of` from a table, to a 16-bit level or so.
class LevelTable {
 public:
  explicit LevelTable(ColourSpace space);

  [[nodiscard]] float operator()(float light) const {
    const float at = std::sqrt(std::sqrt(light > 0 ? std::min(light * per_peak_, 1.0f) : 0)) * steps;
    const auto step = static_cast<int>(at);
    return levels_[step] + (levels_[step + 1] - levels_[step]) * (at - static_cast<float>(step));
  }

 private:
  static constexpr int steps = 4095;
  float per_peak_;
  std::vector<float> levels_;  ///< By the fourth root of light, in which every curve is gentle.
};

/// The x and y of red, green and blue. White is D65.
[[nodiscard]] std::array<vec2, 3> primaries_of(ColourSpace space);
inline constexpr vec2 d65_white{0.3127f, 0.3290f};

/// To XYZ that is scaled to make the primaries' own white (1, 1, 1).
[[nodiscard]] mat3 xyz_from(const std::array<vec2, 3>& primaries, vec2 white = d65_white);
/// Between the primaries of two spaces.
[[nodiscard]] mat3 change_of_primaries(ColourSpace from, ColourSpace to);

/// Between the light that a display gives and the space's own. They differ only for HLG.
[[nodiscard]] vec3 from_displayed(ColourSpace space, vec3 light);
[[nodiscard]] vec3 displayed(ColourSpace space, vec3 light);

/// The light, in `space`, that looks as these levels of sRGB do.
[[nodiscard]] vec3 light_like_srgb(ColourSpace space, vec3 levels);

/// The same as levels, for many pixels.
class SrgbLookalike {
 public:
  explicit SrgbLookalike(ColourSpace space);
  [[nodiscard]] vec3 operator()(vec3 levels) const;

 private:
  ColourSpace space_;
  mat3 primaries_;
  LevelTable level_of_;
};

}  // namespace oriel
