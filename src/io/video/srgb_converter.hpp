#pragma once

#include <cstdint>
#include <vector>

#include "view/camera.hpp"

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
  bool operator==(const ColourTags&) const = default;
};

struct Rgba16 {
  std::uint16_t r, g, b, a;
};

/// Brings HDR and wide gamuts down to sRGB. Colours that sRGB has stay as they are, but for HDR's brighter
/// ones, which make room for its highlights.
class SrgbConverter {
 public:
  explicit SrgbConverter(const ColourTags& tags);

  [[nodiscard]] const ColourTags& tags() const { return tags_; }
  [[nodiscard]] Rgba8 operator()(Rgba16 pixel) const;

 private:
  ColourTags tags_;
  std::vector<float> light_;  ///< Of each sample.
  std::vector<std::uint8_t> codes_;
  mat3 srgb_from_own_{1};
};

}  // namespace oriel
