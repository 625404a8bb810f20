#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "oriel/image.hpp"

// Writing the big-endian TIFF directories that EXIF and the Multi-Picture Format are made of.

namespace oriel {

enum class TiffType : std::uint8_t { uint16 = 3, uint32 = 4, ratio = 5, bytes = 7, signed_ratio = 10 };

struct TiffField {
  std::uint16_t tag;
  TiffType type;
  std::string value;
};

/// A TIFF structure whose directories each lead to the next. Fields must be in the order of their tags.
[[nodiscard]] std::string tiff_of(const std::vector<std::vector<TiffField>>& directories);

/// The focal length that frames the same on 36x24 mm film.
[[nodiscard]] float focal_35mm_of(float focal_px, Size size);

/// EXIF, from its signature on, that gives only the size and the lens.
[[nodiscard]] std::string exif_of_lens(Size size, float fov_deg);

}  // namespace oriel
