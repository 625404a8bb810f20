#pragma once

#include <cstdint>
#include <vector>

#include "scene/colour_space.hpp"
#include "scene/pixels.hpp"

namespace oriel {

/// What the samples of a video or a still mean, in the code points of ITU-T H.273 (CICP).
struct ColourTags {
  int primaries = 2;  ///< 2 is "unspecified".
  int transfer = 2;
  bool full_range = true;
  /// The brightest that HDR gets. Most is graded for this, and HLG is defined for it.
  float peak_nits = 1000;

  [[nodiscard]] bool is_hdr() const;
  /// False for what players show as it is, such as BT.709 and BT.601.
  [[nodiscard]] bool differs_from_srgb() const;
  /// The least space that holds its colours.
  [[nodiscard]] ColourSpace space() const;
  bool operator==(const ColourTags&) const = default;
};

[[nodiscard]] ColourTags tags_of(ColourSpace space);

/// Brings samples into a colour space. Colours that it has stay as they are, but for HDR's brighter ones if
/// it has less range: those make room for the highlights. Colours that it lacks keep their luminance.
class ColourConverter {
 public:
  /// Light may be made up to `gain` times brighter between `light` and `encoded`.
  ColourConverter(const ColourTags& tags, ColourSpace space, float gain = 1);

  [[nodiscard]] const ColourTags& tags() const { return tags_; }
  [[nodiscard]] Rgba16 operator()(Rgba16 pixel) const {
    return changes_nothing_ ? pixel : encoded(light(pixel), pixel.a);
  }

  /// As a display gives it, in the tags' primaries. SDR's white is 1.
  [[nodiscard]] vec3 light(Rgba16 pixel) const;
  [[nodiscard]] Rgba16 encoded(vec3 light, std::uint16_t alpha) const;

 private:
  ColourTags tags_;
  ColourSpace space_;
  bool changes_nothing_;
  float from_peak_;
  float to_peak_;
  std::vector<float> light_;  ///< Of each sample.
  LevelTable level_of_;
  mat3 primaries_{1};
  vec3 luminance_;  ///< Of each of the space's primaries.
};

}  // namespace oriel
