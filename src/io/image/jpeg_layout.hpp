#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "io/image/xmp.hpp"

// The parts of a JPEG file around its pixels. Every view points into the file's bytes, and no length or
// offset in the file is trusted.

namespace oriel {

/// The numbers of the Multi-Picture Format (CIPA DC-007).
namespace mpf {
inline constexpr std::uint16_t entries_tag = 0xB002;
inline constexpr std::uint16_t baseline_tag = 0xB206;
inline constexpr std::uint32_t eye_type = 0x02'0002;
}  // namespace mpf

struct JpegLayout {
  std::string_view file;
  std::vector<std::string_view> metadata;  ///< What the APP1 and APP2 segments hold.
  std::string_view trailer;                ///< All that follows the picture's end marker.
};

[[nodiscard]] JpegLayout jpeg_layout(std::string_view file);

/// The main XMP packet, and the extended one that it names if no piece of that is missing.
[[nodiscard]] Xmp xmp_of(const JpegLayout& jpeg);

/// The further pictures that a Multi-Picture Format index lists, or only those of one type.
[[nodiscard]] std::vector<std::string_view> further_pictures(const JpegLayout& jpeg,
                                                             std::optional<std::uint32_t> type = {});

/// How far from the first eye one of those pictures says that it was taken.
[[nodiscard]] std::optional<float> stated_baseline_m(const JpegLayout& jpeg);

}  // namespace oriel
