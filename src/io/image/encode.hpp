#pragma once

#include <cstdint>
#include <string>

#include "oriel/image.hpp"
#include "oriel/result.hpp"

namespace oriel {

/// The formats that every browser reads. JPEG drops alpha; the others keep the colour under it too.
enum class WebImage : std::uint8_t { jpeg, png, webp };

/// The bytes of a file with no metadata. `quality` runs from 1 to 100.
[[nodiscard]] Result<std::string> encode_image(const Image<Rgba8>& picture, WebImage format, int quality);

}  // namespace oriel
