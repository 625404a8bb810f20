#include "io/stereo/stereo_file.hpp"

#include <cmath>
#include <vector>

#include "io/bytes.hpp"
#include "io/image/jpeg_layout.hpp"
#include "io/image/libheif.hpp"
#include "io/input_file.hpp"
#include "io/stereo/boxes.hpp"
#include "io/stereo/tiff_fields.hpp"

namespace oriel {
namespace {

using FoundEyes = Result<std::optional<StereoFile>>;

std::unexpected<Error> unusable_eye(const Picture& photo, std::string_view standard) {
  return fail(Errc::bad_file,
              "{}: its second eye ({}) is missing or damaged, as after editing; use the camera's original",
              utf8(photo.file), standard);
}

FoundEyes with_inner_eye(const Picture& photo, std::string_view standard, std::string bytes,
                         std::optional<float> baseline_m) {
  const Result<Picture> inner = open_inner_picture(photo, std::move(bytes));
  if (!inner || inner->whole != photo.whole) return unusable_eye(photo, standard);
  // A camera on its side has one lens above the other.
  if (photo.orientation.transpose) return std::nullopt;
  StereoFile pair{.eyes = {photo, photo}, .standard = standard, .baseline_m = baseline_m};
  pair.eyes[1].bytes = inner->bytes;
  pair.eyes[1].format = inner->format;
  if (photo.orientation.mirror_x) std::swap(pair.eyes[0], pair.eyes[1]);
  return pair;
}

FoundEyes eyes_of_jpeg(const Picture& photo) {
  constexpr std::size_t most_jpeg_bytes = 1 << 29;
  ORIEL_TRY(const std::string bytes, read_bytes(photo.file, most_jpeg_bytes));
  const JpegLayout jpeg = jpeg_layout(bytes);
  std::vector<std::string_view> eyes = further_pictures(jpeg, mpf::eye_type);
  // Some programs leave the type undefined, as phones do for their depth and gain maps.
  if (eyes.empty() && extension_of(photo.file) == ".mpo") eyes = further_pictures(jpeg, 0);
  if (!eyes.empty())
    return with_inner_eye(photo, "MPO", std::string(eyes.front()),
                          stated_baseline_m(jpeg_layout(eyes.front())));

  // Beside a depth map, the same property is the photo before it was blurred.
  const Xmp xmp = xmp_of(jpeg);
  const XmpGroup image = xmp.merged("http://ns.google.com/photos/1.0/image");
  if (!photo.is_equirect || photo.is_cylinder || image.properties.empty() ||
      !xmp.groups("http://ns.google.com/photos/1.0/depthmap").empty())
    return std::nullopt;
  return with_inner_eye(photo, "Google VR photo", image.decoded("Data"), std::nullopt);
}

/// How far to the right of the rig's origin the camera of an item stood.
float camera_x_m(std::string_view file, heif_item_id item) {
  for (auto [type, content] : item_properties(file, item)) {
    if (type == "uuid" && content.starts_with(extrinsics_uuid)) {
      content.remove_prefix(extrinsics_uuid.size());
    } else if (type != "cmex") {
      continue;
    }
    const bool has_x = content.size() >= 8 && (content[3] & 1) != 0;
    return has_x ? 1e-6f * static_cast<float>(load<std::int32_t>(content, 4, std::endian::big)) : 0;
  }
  return 0;
}

std::vector<heif_item_id> stereo_group(heif_context* context) {
  int count = 0;
  heif_entity_group* const groups =
      heif_context_get_entity_groups(context, heif_fourcc('s', 't', 'e', 'r'), 0, &count);
  std::vector<heif_item_id> items;
  if (count > 0) items.assign(groups->entities, groups->entities + groups->num_entities);
  heif_entity_groups_release(groups, count);
  return items;
}

FoundEyes eyes_of_heif(const Picture& photo) {
  const Owned<heif_context, heif_context_free> context(heif_context_alloc());
  if (heif_context_read_from_file(context.get(), utf8(photo.file).c_str(), nullptr).code != heif_error_Ok)
    return std::nullopt;
  const std::vector<heif_item_id> items = stereo_group(context.get());
  if (items.size() != 2) return std::nullopt;
  std::vector<heif_item_id> pages(heif_context_get_number_of_top_level_images(context.get()));
  heif_context_get_list_of_top_level_image_IDs(context.get(), pages.data(), static_cast<int>(pages.size()));

  StereoFile pair{.eyes = {photo, photo}, .standard = "spatial photo"};
  for (std::size_t i = 0; i < items.size(); ++i) {
    const auto page = std::ranges::find(pages, items[i]);
    Handle handle;
    heif_context_get_image_handle(context.get(), items[i], std::out_ptr(handle));
    if (!handle || page == pages.end()) return unusable_eye(photo, pair.standard);
    Picture& eye = pair.eyes.at(i);
    eye.page = static_cast<int>(page - pages.begin());
    ORIEL_TRY(eye.whole, checked_size(utf8(photo.file), heif_image_handle_get_width(handle.get()),
                                      heif_image_handle_get_height(handle.get())));
    eye.region = {.width = eye.whole.width, .height = eye.whole.height};
    heif_camera_intrinsic_matrix lens{};
    if (heif_image_handle_get_camera_intrinsic_matrix(handle.get(), &lens).code == heif_error_Ok &&
        std::abs(lens.focal_length_x) >= 1)
      eye.focal_35mm_mm = focal_35mm_of(static_cast<float>(std::abs(lens.focal_length_x)), eye.whole);
  }
  if (pair.eyes[0].whole != pair.eyes[1].whole) return unusable_eye(photo, pair.standard);

  constexpr std::size_t most_header_bytes = 1 << 22;
  ORIEL_TRY(const std::string header, read_bytes(photo.file, most_header_bytes));
  if (const float apart_m = std::abs(camera_x_m(header, items[1]) - camera_x_m(header, items[0]));
      apart_m > 0)
    pair.baseline_m = apart_m;
  return pair;
}

}  // namespace

Result<std::optional<StereoFile>> find_second_eye(const Picture& photo) {
  if (photo.format == PictureFormat::jpeg) return eyes_of_jpeg(photo);
  if (photo.format == PictureFormat::heif) return eyes_of_heif(photo);
  return std::nullopt;
}

}  // namespace oriel
