#include "io/depth/heif_depth.hpp"

#include <libheif/heif_items.h>
#include <libheif/heif_properties.h>

#include <array>
#include <cstring>
#include <vector>

#include "io/depth/thinned_rows.hpp"
#include "io/image/libheif.hpp"
#include "io/image/orientation.hpp"
#include "io/input_file.hpp"

namespace oriel {
namespace {

struct HeifFile {
  Owned<heif_context, heif_context_free> context{heif_context_alloc()};
  Handle photo;
  Handle depth;  ///< Null if there is none.
  heif_item_id photo_id = 0;
  heif_item_id depth_id = 0;

  explicit HeifFile(const Path& file) {
    if (heif_context_read_from_file(context.get(), utf8(file).c_str(), nullptr).code != heif_error_Ok) return;
    heif_context_get_primary_image_ID(context.get(), &photo_id);
    heif_context_get_primary_image_handle(context.get(), std::out_ptr(photo));
    if (photo && heif_image_handle_get_list_of_depth_image_IDs(photo.get(), &depth_id, 1) == 1)
      heif_image_handle_get_depth_image_handle(photo.get(), depth_id, std::out_ptr(depth));
  }

  /// The rotations and mirrorings of an item, in the order that they apply.
  [[nodiscard]] std::vector<Orientation> turns_of(heif_item_id item) const {
    std::array<heif_property_id, 8> ids{};
    const int count = heif_item_get_transformation_properties(context.get(), item, ids.data(), ids.size());
    std::vector<Orientation> turns;
    for (const heif_property_id id : std::span(ids).first(count)) {
      const heif_item_property_type type = heif_item_get_property_type(context.get(), item, id);
      if (type == heif_item_property_type_transform_rotation) {
        constexpr std::array exif_tags{1, 8, 3, 6};
        const int quarters = heif_item_get_property_transform_rotation_ccw(context.get(), item, id) / 90;
        if (quarters > 0) turns.push_back(Orientation::from_exif(exif_tags.at(quarters)));
      } else if (type == heif_item_property_type_transform_mirror) {
        const bool sideways = heif_item_get_property_transform_mirror(context.get(), item, id) ==
                              heif_transform_mirror_direction_horizontal;
        turns.push_back({.mirror_x = sideways, .mirror_y = !sideways});
      }
    }
    return turns;
  }

  /// libheif applies an image's own turns. One that has none turns with the photo.
  template <class Pixel>
  [[nodiscard]] Image<Pixel> turned_with_photo(Image<Pixel> image, heif_item_id item) const {
    if (turns_of(item).empty())
      for (const Orientation turn : turns_of(photo_id)) image = upright(std::move(image), turn);
    return image;
  }

  /// The items that a derived one is made from.
  [[nodiscard]] std::vector<heif_item_id> inputs_of(heif_item_id item) const {
    for (int index = 0;; ++index) {
      std::uint32_t type = 0;
      heif_item_id* ids = nullptr;
      const std::size_t count = heif_context_get_item_references(context.get(), item, index, &type, &ids);
      if (count == 0) return {};
      std::vector inputs(ids, ids + count);
      heif_release_item_references(context.get(), &ids);
      if (type == heif_fourcc('d', 'i', 'm', 'g')) return inputs;
    }
  }

  [[nodiscard]] std::string data_of(heif_item_id item) const {
    std::uint8_t* data = nullptr;
    std::size_t size = 0;
    if (heif_item_get_item_data(context.get(), item, nullptr, &data, &size).code != heif_error_Ok) return {};
    std::string bytes(data, data + size);
    heif_release_item_data(context.get(), &data);
    return bytes;
  }
};

DepthMap samples_of(const heif_image* image) {
  const Size size{.width = heif_image_get_width(image, heif_channel_Y),
                  .height = heif_image_get_height(image, heif_channel_Y)};
  const int bits = heif_image_get_bits_per_pixel_range(image, heif_channel_Y);
  int stride = 0;
  const std::uint8_t* plane = heif_image_get_plane_readonly(image, heif_channel_Y, &stride);
  ThinnedRows rows(size);
  for (int y = 0; y < size.height; ++y)
    rows.add(y, [&, row = plane + std::ptrdiff_t{y} * stride](int x) {
      std::uint16_t sample = row[x];
      if (bits > 8) std::memcpy(&sample, row + 2 * x, 2);
      return static_cast<float>(sample);
    });
  return {.values = std::move(rows).take(), .step = 1, .white = static_cast<float>((1 << bits) - 1)};
}

/// An image that goes with the photo, upright. Nothing if it is damaged.
std::optional<DepthMap> decoded(const HeifFile& heif, const Handle& handle, heif_item_id id) {
  Owned<heif_image, heif_image_release> image;
  heif_decode_image(handle.get(), std::out_ptr(image), heif_colorspace_undefined, heif_chroma_undefined,
                    nullptr);
  if (!image || heif_image_has_channel(image.get(), heif_channel_Y) == 0 ||
      heif_image_get_bits_per_pixel_range(image.get(), heif_channel_Y) > 16)
    return std::nullopt;
  DepthMap map = samples_of(image.get());
  map.values = heif.turned_with_photo(std::move(map.values), id);
  return map;
}

Result<Size> checked_size_of(const Path& file, const Handle& handle) {
  return checked_size(utf8(file), heif_image_handle_get_width(handle.get()),
                      heif_image_handle_get_height(handle.get()));
}

}  // namespace

bool has_heif_depth(const Path& file) { return HeifFile(file).depth != nullptr; }

std::vector<DepthMap> read_heif_auxiliaries(const Path& file,
                                            const std::function<bool(std::string_view)>& wanted) {
  const HeifFile heif(file);
  if (!heif.photo) return {};
  std::array<heif_item_id, 32> ids{};
  const int count =
      heif_image_handle_get_list_of_auxiliary_image_IDs(heif.photo.get(), 0, ids.data(), ids.size());
  std::vector<DepthMap> maps;
  for (const heif_item_id id : std::span(ids).first(count)) {
    Handle handle;
    heif_image_handle_get_auxiliary_image_handle(heif.photo.get(), id, std::out_ptr(handle));
    const char* type = nullptr;
    if (!handle || heif_image_handle_get_auxiliary_type(handle.get(), &type).code != heif_error_Ok) continue;
    const bool is_wanted = wanted(type);
    heif_image_handle_release_auxiliary_type(handle.get(), &type);
    if (!is_wanted || !checked_size_of(file, handle)) continue;
    if (std::optional map = decoded(heif, handle, id)) maps.push_back(*std::move(map));
  }
  return maps;
}

std::optional<HeifToneMap> read_heif_tone_map(const Path& file) {
  const HeifFile heif(file);
  if (!heif.photo) return std::nullopt;
  std::vector<heif_item_id> items(heif_context_get_number_of_items(heif.context.get()));
  heif_context_get_list_of_item_IDs(heif.context.get(), items.data(), static_cast<int>(items.size()));
  for (const heif_item_id item : items) {
    if (heif_item_get_item_type(heif.context.get(), item) != heif_fourcc('t', 'm', 'a', 'p')) continue;
    const std::vector inputs = heif.inputs_of(item);
    const std::string data = heif.data_of(item);
    // The metadata follows the item's own version.
    if (inputs.size() != 2 || inputs[0] != heif.photo_id || !data.starts_with('\0')) continue;
    Handle handle;
    heif_context_get_image_handle(heif.context.get(), inputs[1], std::out_ptr(handle));
    if (!handle || !checked_size_of(file, handle)) continue;
    Owned<heif_image, heif_image_release> image;
    heif_decode_image(handle.get(), std::out_ptr(image), heif_colorspace_RGB, heif_chroma_interleaved_RGBA,
                      nullptr);
    if (!image) continue;
    int stride = 0;
    const std::uint8_t* const plane =
        heif_image_get_plane_readonly(image.get(), heif_channel_interleaved, &stride);
    const ImageView levels(reinterpret_cast<const Rgba8*>(plane),
                           {.width = heif_image_get_width(image.get(), heif_channel_interleaved),
                            .height = heif_image_get_height(image.get(), heif_channel_interleaved)},
                           stride / std::ptrdiff_t{sizeof(Rgba8)});
    return HeifToneMap{.metadata = data.substr(1),
                       .levels = heif.turned_with_photo(Image<Rgba8>(levels), inputs[1])};
  }
  return std::nullopt;
}

Result<DepthMap> read_heif_depth(const Path& file) {
  const HeifFile heif(file);
  std::optional<DepthMap> found;
  if (heif.depth) {
    ORIEL_CHECK(checked_size_of(file, heif.depth));
    found = decoded(heif, heif.depth, heif.depth_id);
  }
  if (!found)
    return fail(Errc::bad_file, "{}: its depth image is damaged; copy the photo again, or pass --depth",
                utf8(file));
  DepthMap map = *std::move(found);

  Owned<const heif_depth_representation_info, heif_depth_representation_info_free> info;
  heif_image_handle_get_depth_image_representation_info(heif.photo.get(), heif.depth_id, std::out_ptr(info));
  if (!info || info->depth_representation_type != heif_depth_representation_type_uniform_Z) return map;
  const bool has_range = info->has_z_near != 0 && info->has_z_far != 0;
  return rescale(std::move(map), DepthKind::distance, has_range ? info->z_near : 1,
                 has_range ? info->z_far : 10);
}

}  // namespace oriel
