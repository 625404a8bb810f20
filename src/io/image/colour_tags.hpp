#pragma once

#include "io/image/icc.hpp"
#include "io/image/vips.hpp"
#include "io/video/colour_converter.hpp"

// The CICP tags of HEIC, AVIF, PNG and ICC profiles, which libvips does not read.

namespace oriel {

/// Nothing if the picture has none, or if its ICC profile comes before them.
[[nodiscard]] std::optional<ColourTags> read_colour_tags(const Picture& picture, std::string_view profile);

// Both give 8-bit sRGB with alpha.
[[nodiscard]] vips::VImage convert_to_srgb(const vips::VImage& image, const ColourTags& tags);
[[nodiscard]] vips::VImage convert_to_srgb(const vips::VImage& image, IccLight profile);

}  // namespace oriel
