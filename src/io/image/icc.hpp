#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/video/colour_converter.hpp"

// ICC profiles, through Little CMS.

namespace oriel {

/// Requires a space that is not HDR.
[[nodiscard]] std::string icc_profile_of(ColourSpace space);

/// The code points that a profile gives beside its own description, if any.
[[nodiscard]] std::optional<ColourTags> icc_colour_tags(std::string_view profile);

/// From a profile's samples to light in the primaries of BT.2020. Any number of threads may use it.
class IccLight {
 public:
  /// Nothing unless it is a sound profile of RGB.
  [[nodiscard]] static std::optional<IccLight> open(std::string_view profile);

  void operator()(std::span<const Rgba16> pixels, std::span<vec3> light) const;
  /// The light of its own red, green and blue.
  [[nodiscard]] mat3 primaries() const;
  /// The least space that has those.
  [[nodiscard]] ColourSpace gamut() const;

 private:
  /// Few enough to be quick to make, and enough for 16 bits.
  static constexpr int steps = 4096;

  std::shared_ptr<void> transform_;
  /// Most profiles add up the light of each channel, which a table then gives several times faster.
  std::vector<std::array<vec3, 3>> ramps_;
};

}  // namespace oriel
