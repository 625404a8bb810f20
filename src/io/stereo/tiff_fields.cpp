#include "io/stereo/tiff_fields.hpp"

#include <cmath>

#include "io/bytes.hpp"
#include "view/camera.hpp"

namespace oriel {
namespace {

constexpr std::size_t tiff_header_size = 8;

std::size_t directory_size(std::size_t fields) { return 2 + 12 * fields + 4; }

/// Adds a directory, and after it the values that are too long for their fields.
void append_directory(std::string& tiff, const std::vector<TiffField>& fields, bool has_next) {
  const std::size_t values_at = tiff.size() + directory_size(fields.size());
  std::string values;
  tiff += big_endian16(fields.size());
  for (const auto& [tag, type, value] : fields) {
    const std::size_t unit = type == TiffType::bytes    ? 1
                             : type == TiffType::uint16 ? 2
                             : type == TiffType::uint32 ? 4
                                                        : 8;
    tiff += big_endian16(tag) + big_endian16(std::to_underlying(type)) + big_endian32(value.size() / unit);
    if (value.size() <= 4) {
      tiff.append(value).append(4 - value.size(), '\0');
    } else {
      tiff += big_endian32(values_at + values.size());
      values += value;
    }
  }
  tiff += big_endian32(has_next ? values_at + values.size() : 0) + values;
}

}  // namespace

std::string tiff_of(const std::vector<std::vector<TiffField>>& directories) {
  std::string tiff = "MM" + big_endian16(42) + big_endian32(tiff_header_size);
  for (const std::vector<TiffField>& fields : directories)
    append_directory(tiff, fields, &fields != &directories.back());
  return tiff;
}

float focal_35mm_of(float focal_px, Size size) {
  return focal_px * std::hypot(36.0f, 24.0f) / std::hypot(extent_of(size).x, extent_of(size).y);
}

std::string exif_of_lens(Size size, float fov_deg) {
  constexpr std::uint16_t exif_directory = 0x8769, version = 0x9000, width = 0xA002, height = 0xA003,
                          focal_35mm = 0xA405;
  const float focal_mm =
      std::clamp(focal_35mm_of(focal_length_px(size.width, fov_deg), size), 1.0f, 65535.0f);
  std::string tiff =
      tiff_of({{{exif_directory, TiffType::uint32, big_endian32(tiff_header_size + directory_size(1))}}});
  append_directory(tiff,
                   {{version, TiffType::bytes, "0232"},
                    {width, TiffType::uint32, big_endian32(size.width)},
                    {height, TiffType::uint32, big_endian32(size.height)},
                    {focal_35mm, TiffType::uint16, big_endian16(std::lround(focal_mm))}},
                   /*has_next=*/false);
  return "Exif" + big_endian16(0) + tiff;
}

}  // namespace oriel
