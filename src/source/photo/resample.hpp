#pragma once

#include "oriel/colour.hpp"
#include "oriel/image.hpp"

namespace oriel {

/// The part `crop` of the picture after a Lanczos filter has made it `scaled`, with opaque pixels. Where
/// the size stays the same, so do the colours. It stands in for the picture library where that is not linked.
[[nodiscard]] Image<Rgba8> resampled_colour(ImageView<const Rgba8> picture, Size scaled, Rect crop);

/// The same in the format's space, and with the picture's alpha if the format has that.
[[nodiscard]] Image<Rgba16> resampled_colour(ImageView<const Rgba8> picture, Size scaled, Rect crop,
                                             const PixelFormat& format);

}  // namespace oriel
