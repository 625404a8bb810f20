#pragma once

#include <string>
#include <string_view>

#include "oriel/colour.hpp"
#include "oriel/image.hpp"
#include "oriel/result.hpp"

// The bytes of stills whose colour is told by code points, which libvips does not write. A failure's message
// is only its cause.

namespace oriel {

/// The PNG with a cICP chunk.
[[nodiscard]] std::string with_colour_tags(std::string png, ColourSpace space);

[[nodiscard]] Result<std::string> encode_avif(ImageView<const Rgba16> picture, const PixelFormat& format,
                                              std::string_view xmp);
[[nodiscard]] Result<std::string> encode_jxl(ImageView<const Rgba16> picture, const PixelFormat& format,
                                             std::string_view xmp);

}  // namespace oriel
