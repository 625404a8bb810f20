#include <cmath>

#include "io/bytes.hpp"
#include "io/image/encode.hpp"
#include "io/image/jpeg_layout.hpp"
#include "io/stereo/stereo_file.hpp"
#include "io/stereo/tiff_fields.hpp"

namespace oriel {
namespace {

std::string jpeg_segment(std::uint16_t marker, const std::string& content) {
  return big_endian16(marker) + big_endian16(2 + content.size()) + content;
}

/// The eyes are numbered from 1, and each is placed against the first.
std::vector<TiffField> eye_fields(int number, float baseline_m) {
  constexpr std::uint16_t own_number = 0xB101, base_number = 0xB204, convergence_angle = 0xB205;
  constexpr int per_m = 1'000'000;
  const auto apart = number == 1 ? 0 : std::llround(std::min(baseline_m, 4000.0f) * per_m);
  return {{own_number, TiffType::uint32, big_endian32(number)},
          {base_number, TiffType::uint32, big_endian32(1)},
          {convergence_angle, TiffType::signed_ratio, big_endian32(0) + big_endian32(1)},
          {mpf::baseline_tag, TiffType::ratio, big_endian32(apart) + big_endian32(per_m)}};
}

}  // namespace

Result<std::string> encode_mpo(const StereoPhoto& photo) {
  constexpr int quality = 95;
  constexpr std::uint16_t start_of_image = 0xFFD8, app1 = 0xFFE1, app2 = 0xFFE2, count_tag = 0xB001;
  constexpr std::uint32_t representative = 1U << 29;
  const TiffField version{0xB000, TiffType::bytes, "0100"};
  const std::string signature("MPF\0", 4);
  const std::string start =
      big_endian16(start_of_image) + jpeg_segment(app1, exif_of_lens(photo.left.size(), photo.fov_deg));
  const auto picture = [&](const std::string& jpeg, const std::vector<std::vector<TiffField>>& directories) {
    return start + jpeg_segment(app2, signature + tiff_of(directories)) + jpeg.substr(2);
  };
  ORIEL_TRY(const std::string left, encode_image(Image<Rgba8>(photo.left), WebImage::jpeg, quality));
  ORIEL_TRY(const std::string right, encode_image(Image<Rgba8>(photo.right), WebImage::jpeg, quality));

  std::vector<TiffField> right_fields = eye_fields(2, photo.baseline_m);
  right_fields.insert(right_fields.begin(), version);
  const std::string second = picture(right, {right_fields});
  // The index gives the size of the picture that holds it.
  const auto first = [&](std::size_t own_size) {
    const std::size_t index_at = start.size() + 4 + signature.size();
    std::string entries;
    for (const std::size_t word :
         std::initializer_list<std::size_t>{representative | mpf::eye_type, own_size, 0, 0, mpf::eye_type,
                                            second.size(), own_size - index_at, 0})
      entries += big_endian32(word);
    return picture(left, {{version,
                           {count_tag, TiffType::uint32, big_endian32(2)},
                           {mpf::entries_tag, TiffType::bytes, entries}},
                          eye_fields(1, photo.baseline_m)});
  };
  return first(first(0).size()) + second;
}

}  // namespace oriel
