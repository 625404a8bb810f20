#pragma once

#include <string_view>

#include "core/path.hpp"
#include "oriel/colour.hpp"
#include "oriel/result.hpp"
#include "scene/colour_space.hpp"

namespace oriel {

/// What a format or a codec can hold, rightly tagged. As constructed, opaque sRGB of 8 bits.
struct PixelLimits {
  int least_bits = 8;
  int most_bits = 8;
  bool wide = false;
  bool hdr = false;
  bool alpha = false;

  [[nodiscard]] bool holds(ColourSpace space) const {
    return space == ColourSpace::srgb || (is_hdr(space) ? hdr : wide);
  }
};

/// Fails if the space or the alpha would be lost. `holder` names the format or the codec.
[[nodiscard]] inline Result<> check_holds(const Path& file, std::string_view holder,
                                          const PixelLimits& limits, const PixelFormat& pixels) {
  if (pixels.alpha && !limits.alpha)
    return fail(Errc::bad_option,
                "{}: {} cannot hold alpha; write .png, .exr, .webp, VP9 in .webm or ProRes 4444 in .mov, or "
                "leave out --alpha",
                utf8(file), holder);
  if (!limits.holds(pixels.space))
    return fail(
        Errc::bad_option,
        "{}: {} cannot hold {}; write .mp4, .mov, .png, .avif, .jxl or .exr, or choose another --colour",
        utf8(file), holder, is_hdr(pixels.space) ? "HDR" : "colours beyond sRGB");
  return {};
}

}  // namespace oriel
