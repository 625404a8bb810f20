#pragma once

#include "io/image/picture.hpp"
#include "oriel/colour.hpp"

namespace oriel {

/// As `read_colour`, in 16 bits of the format's space. HDR gets the photo's gain map. Unless the format has
/// alpha, the picture lies over white.
[[nodiscard]] Result<Image<Rgba16>> read_deep_colour(const Picture& picture, Size scaled, Rect crop,
                                                     const PixelFormat& format);

/// The least that holds its colours, without alpha.
[[nodiscard]] Result<PixelFormat> pixel_format_of(const Picture& picture);

}  // namespace oriel
