#pragma once

#include <cstdint>

#include "oriel/image.hpp"

namespace oriel::raster {

/// What a texture's numbers mean.
enum class Texels : std::uint8_t {
  data,
  colour,         ///< sRGB; alpha is unused.
  premultiplied,  ///< sRGB of the light times alpha, so that no filter lets hidden colour bleed out.
};

[[nodiscard]] Image<Rgba8> premultiplied(ImageView<const Rgba8> image);

/// The next smaller mipmap: each texel is the mean of the area that it covers, in linear light for colour.
[[nodiscard]] Image<Rgba8> next_mipmap(ImageView<const Rgba8> image, Texels texels);

}  // namespace oriel::raster
