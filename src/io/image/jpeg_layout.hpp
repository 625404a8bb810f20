#pragma once

#include <string_view>
#include <vector>

#include "io/image/xmp.hpp"

// The parts of a JPEG file around its pixels. Every view points into the file's bytes, and no length or
// offset in the file is trusted.

namespace oriel {

struct JpegLayout {
  std::string_view file;
  std::vector<std::string_view> metadata;  ///< What the APP1 and APP2 segments hold.
  std::string_view trailer;                ///< All that follows the picture's end marker.
};

[[nodiscard]] JpegLayout jpeg_layout(std::string_view file);

/// The main XMP packet, and the extended one that it names if no piece of that is missing.
[[nodiscard]] Xmp xmp_of(const JpegLayout& jpeg);

/// The further pictures that a Multi-Picture Format index lists.
[[nodiscard]] std::vector<std::string_view> further_pictures(const JpegLayout& jpeg);

}  // namespace oriel
