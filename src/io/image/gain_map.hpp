#pragma once

#include <array>
#include <optional>

#include "io/image/picture.hpp"
#include "view/camera.hpp"

namespace oriel {

/// How much brighter each part of a photo is in HDR than in the SDR picture that it stores.
struct GainMap {
  Image<Rgba8> levels;  ///< Upright, and stretched over the whole photo.
  std::array<vec3, 256> gains;
  vec3 sdr_offset{0};
  vec3 hdr_offset{0};

  [[nodiscard]] float most_gain() const;
  /// For a pixel with that corner and size, in shares of the photo.
  [[nodiscard]] vec3 in_hdr(vec3 light, vec2 corner, vec2 size) const;
};

/// Apple's, Ultra HDR's or ISO 21496-1's, in a JPEG, a HEIC or an AVIF. One that is damaged, or that
/// brightens nothing, counts as none.
[[nodiscard]] std::optional<GainMap> read_gain_map(const Picture& photo);

}  // namespace oriel
