#pragma once

#include "io/image/light.hpp"
#include "io/image/vips.hpp"

// What reading colour in 8 bits and in 16 have in common. Both throw as libvips does.

namespace oriel {

/// A picture's region as it is stored, and what its samples mean.
struct StoredColour {
  std::unique_ptr<LightPicture> light;  ///< Holds the pixels of a picture of floats.
  vips::VImage image;
  std::optional<ColourTags> tags;  ///< If it has them, its profile does not count.
};

/// It may be smaller than the region, but is at least `scaled`.
[[nodiscard]] Result<StoredColour> decode_colour(const Picture& picture, Size scaled,
                                                 bool keeps_alpha = false);

[[nodiscard]] vips::VImage resize(const vips::VImage& image, Size size);

}  // namespace oriel
