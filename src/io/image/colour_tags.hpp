#pragma once

#include "io/image/vips.hpp"
#include "io/video/srgb_converter.hpp"

// The CICP tags of HEIC, AVIF and PNG, which libvips does not read.

namespace oriel {

/// Nothing if the picture has none, or if its ICC profile comes before them.
[[nodiscard]] std::optional<ColourTags> read_colour_tags(const Picture& picture, bool has_profile);

/// As 8-bit sRGB with alpha.
[[nodiscard]] vips::VImage convert_to_srgb(const vips::VImage& image, const ColourTags& tags);

}  // namespace oriel
