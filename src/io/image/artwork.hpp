#pragma once

#include "core/path.hpp"
#include "oriel/image.hpp"
#include "oriel/result.hpp"

// Pictures that go with a source: masks, logos and the like. They come upright, and no larger than a 4K
// frame.

namespace oriel {

/// Its alpha if it is cut out, and else its brightest channel.
[[nodiscard]] Result<Image<std::uint8_t>> read_mask(const Path& file);

/// As sRGB, with its alpha.
[[nodiscard]] Result<Image<Rgba8>> read_artwork(const Path& file);

}  // namespace oriel
