#include "io/depth/embedded_depth.hpp"

#include "io/depth/depth_file.hpp"
#include "io/depth/heif_depth.hpp"
#include "io/depth/jpeg_depth.hpp"
#include "io/image/exr.hpp"
#include "io/input_file.hpp"

namespace oriel {
namespace {

constexpr std::size_t most_bytes = 1 << 29;

Result<std::optional<EmbeddedDepth>> find_in_jpeg(const Picture& photo) {
  ORIEL_TRY(const std::string bytes, read_bytes(photo.file, most_bytes));
  std::optional<JpegDepth> found = find_jpeg_depth(bytes);
  if (!found) return std::nullopt;

  const auto damaged = fail(
      Errc::bad_file, "{}: its depth ({}) is missing or damaged, as after editing; use the phone's original",
      utf8(photo.file), found->standard);
  const Result<Picture> picture = open_inner_picture(photo, std::move(found->picture));
  if (!picture) return damaged;
  const auto read = [=, kind = found->kind, black = found->black, white = found->white] {
    Result<DepthMap> map = read_depth(*picture);
    return map ? Result<DepthMap>(rescale(*std::move(map), kind, black, white)) : damaged;
  };
  EmbeddedDepth depth{.standard = found->standard, .read = read};
  if (Result<Picture> sharp = open_inner_picture(photo, std::move(found->sharp_photo)))
    depth.sharp_photo = *std::move(sharp);
  return depth;
}

bool is_people_matte(std::string_view type) {
  return type.ends_with("portraiteffectsmatte") || type.ends_with("semantichairmatte");
}

std::vector<DepthMap> mattes_in(const Picture& photo) {
  if (photo.format == PictureFormat::heif) return read_heif_auxiliaries(photo.file, is_people_matte);
  if (photo.format != PictureFormat::jpeg) return {};
  std::vector<DepthMap> mattes;
  for (std::string& bytes :
       find_apple_auxiliaries(read_bytes(photo.file, most_bytes).value_or(""), is_people_matte)) {
    const Result<Picture> picture = open_inner_picture(photo, std::move(bytes));
    if (!picture) continue;
    if (Result<DepthMap> matte = read_depth(*picture)) mattes.push_back(*std::move(matte));
  }
  return mattes;
}

}  // namespace

Image<std::uint8_t> read_people_matte(const Picture& photo) {
  if (photo.region.size() != photo.whole) return {};
  const std::vector<DepthMap> mattes = mattes_in(photo);
  if (mattes.empty()) return {};
  // One whose shape is not the photo's was left over by an editor that cropped or turned it.
  const auto aspect = [](Size size) {
    return static_cast<float>(size.width) / static_cast<float>(size.height);
  };
  const Size size = mattes.front().values.size();
  if (std::abs(aspect(size) / aspect(photo.whole) - 1) > 0.02f) return {};
  Image<std::uint8_t> people(size, 0);
  for (const DepthMap& matte : mattes) {
    if (matte.values.size() != size) continue;
    for (std::ptrdiff_t i = 0; i < size.area(); ++i)
      people[i] =
          std::max(people[i], static_cast<std::uint8_t>(std::lround(255 * matte.values[i] / matte.white)));
  }
  return people;
}

Result<std::optional<EmbeddedDepth>> find_embedded_depth(const Picture& photo) {
  if (photo.format == PictureFormat::jpeg) return find_in_jpeg(photo);
  if (photo.format == PictureFormat::heif && has_heif_depth(photo.file))
    return EmbeddedDepth{.standard = "HEIF depth image",
                         .read = [photo] { return read_heif_depth(photo.file); }};
  if (photo.format == PictureFormat::exr && has_exr_z(photo.file))
    return EmbeddedDepth{.standard = "Z channel", .read = [photo] { return read_depth(photo); }};
  return std::nullopt;
}

}  // namespace oriel
