#include <cmath>
#include <memory>
#include <vector>

#include "io/bytes.hpp"
#include "io/image/vips.hpp"
#include "io/stereo/boxes.hpp"
#include "io/stereo/stereo_file.hpp"
#include "io/stereo/tiff_fields.hpp"

// The boxes, their order and their properties are those of a photo from a Vision Pro.

namespace oriel {
namespace {

constexpr int heic_tile_px = 512;

std::string bytes_of(VipsBlob* blob) {
  const std::unique_ptr<VipsArea, decltype(&vips_area_unref)> area(&blob->area, vips_area_unref);
  return {static_cast<const char*>(area->data), area->length};
}

Size tile_counts(Size size) {
  return {.width = (size.width + heic_tile_px - 1) / heic_tile_px,
          .height = (size.height + heic_tile_px - 1) / heic_tile_px};
}

struct CodedEye {
  std::string configuration;  ///< Of the decoder, which all tiles share.
  std::vector<std::string> tiles;
};

/// Each tile is saved as a file of its own, and taken out of that.
CodedEye coded_eye(ImageView<const Rgba8> eye) {
  constexpr int quality = 70;
  const Size counts = tile_counts(eye.size());
  CodedEye coded;
  Image<Rgba8> tile({.width = heic_tile_px, .height = heic_tile_px});
  for (int i = 0; i < counts.area(); ++i) {
    for (int y = 0; y < heic_tile_px; ++y)
      for (int x = 0; x < heic_tile_px; ++x)
        tile(x, y) = eye(std::min(i % counts.width * heic_tile_px + x, eye.width() - 1),
                         std::min(i / counts.width * heic_tile_px + y, eye.height() - 1));
    const std::string file =
        bytes_of(borrow_rgb(tile).heifsave_buffer(without_metadata()
                                                      ->set("compression", VIPS_FOREIGN_HEIF_COMPRESSION_HEVC)
                                                      ->set("bitdepth", 8)
                                                      ->set("Q", quality)
                                                      ->set("subsample_mode", VIPS_FOREIGN_SUBSAMPLE_ON)));
    coded.configuration = find_box(file, {"meta", "iprp", "ipco", "hvcC"});
    coded.tiles.emplace_back(find_box(file, {"mdat"}));
  }
  return coded;
}

/// A box's version and flags.
std::string box_flags(std::uint32_t version = 0, std::uint32_t flags = 0) {
  return big_endian32(version << 24 | flags);
}

/// The focal length and the centre, as shares of the size over a power of two.
std::string intrinsics_box(const StereoPhoto& photo) {
  const double focal = focal_length_px(1, photo.fov_deg);
  const int shift = std::clamp(29 - std::ilogb(focal), 1, 30);
  const auto share = [&](double value) { return big_endian32(std::llround(std::ldexp(value, shift))); };
  return boxed("uuid", std::string(intrinsics_uuid) + box_flags(0, shift << 8) + share(focal) + share(0.5) +
                           share(0.5));
}

/// An eye's colour profile, decoder configuration, tile size, whole size, bit depth and position, in that
/// order.
std::string eye_properties(const CodedEye& coded, Size size, float x_m) {
  const std::string position =
      x_m == 0 ? box_flags() : box_flags(0, 1) + big_endian32(std::llround(1e6 * std::min(x_m, 2000.0f)));
  return boxed("colr", "prof" + bytes_of(vips::VImage::profile_load("srgb"))) +
         boxed("hvcC", coded.configuration) +
         boxed("ispe", box_flags() + big_endian32(heic_tile_px) + big_endian32(heic_tile_px)) +
         boxed("ispe", box_flags() + big_endian32(size.width) + big_endian32(size.height)) +
         boxed("pixi", box_flags() + "\3\10\10\10") + boxed("uuid", std::string(extrinsics_uuid) + position);
}

struct HeicItem {
  std::size_t id;
  std::string type;  ///< With its empty name, and any media type.
  std::string data;
  std::string properties{};  ///< Their numbers.

  /// The grids are the pictures that are shown, and their few bytes are kept in the header.
  [[nodiscard]] bool is_grid() const { return type.starts_with("grid"); }
};

struct HeicItems {
  std::vector<HeicItem> all;
  std::string references;
  std::array<std::size_t, 2> eyes{};
  std::size_t group = 0;
};

HeicItems items_of(std::array<CodedEye, 2> coded, const StereoPhoto& photo) {
  using namespace std::string_literals;
  // Properties count from 1, and the top bit marks those that a reader must understand. Each eye has six,
  // with the lens after the left's and the adjustment after the right's.
  const std::array of_tiles{"\x83\x81\x82"s, "\x8a\x88\x89"s};
  const std::array of_grids{"\x81\x04\x05\x06\x07\x0e"s, "\x88\x0b\x0c\x0d\x07\x0e"s};
  const Size size = photo.left.size();
  const Size counts = tile_counts(size);
  const std::string grid = big_endian16(0) + big_endian16((counts.height - 1) << 8 | (counts.width - 1)) +
                           big_endian16(size.width) + big_endian16(size.height);

  HeicItems items;
  std::size_t id = 1;
  for (const int eye : {0, 1}) {
    std::string tile_ids;
    for (std::string& tile : coded.at(eye).tiles) {
      tile_ids += big_endian16(id);
      items.all.push_back({id++, "hvc1\0"s, std::move(tile), of_tiles.at(eye)});
    }
    items.references += boxed("dimg", big_endian16(id) + big_endian16(counts.area()) + tile_ids);
    items.eyes.at(eye) = id;
    items.all.push_back({id++, "grid\0"s, grid, of_grids.at(eye)});
  }
  items.group = id++;

  const auto describe_eyes = [&](const std::string& type, const std::string& data) {
    for (const std::size_t eye : items.eyes) {
      items.references += boxed("cdsc", big_endian16(id) + big_endian16(1) + big_endian16(eye));
      items.all.push_back({id++, type, data});
    }
  };
  constexpr int exif_signature_size = 6;
  describe_eyes("Exif\0"s, big_endian32(exif_signature_size) + exif_of_lens(size, photo.fov_deg));
  describe_eyes(
      "mime\0application/rdf+xml\0"s,
      R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">)"
      R"(<rdf:Description rdf:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:CreatorTool="Oriel"/>)"
      R"(</rdf:RDF></x:xmpmeta>)");
  return items;
}

/// `data_at` is where in the file the items' data begins.
std::string meta_box(const HeicItems& items, const std::string& properties, std::size_t data_at) {
  constexpr std::uint32_t hidden = 1;
  constexpr std::uint16_t four_byte_places = 0x4400;
  std::string entries, associations, grids, places;
  std::size_t associated = 0;
  for (const HeicItem& item : items.all) {
    entries += boxed("infe", box_flags(2, item.is_grid() ? 0 : hidden) + big_endian16(item.id) +
                                 big_endian16(0) + item.type);
    if (!item.properties.empty()) {
      associations += big_endian16(item.id) + static_cast<char>(item.properties.size()) + item.properties;
      ++associated;
    }
    places += big_endian16(item.id) + big_endian16(item.is_grid() ? 1 : 0) + big_endian16(0) +
              big_endian16(1) + big_endian32(item.is_grid() ? grids.size() : data_at) +
              big_endian32(item.data.size());
    if (item.is_grid()) {
      grids += item.data;
    } else {
      data_at += item.data.size();
    }
  }
  const std::string count = big_endian16(items.all.size());
  const std::string pair =
      big_endian32(items.group) + big_endian32(2) + big_endian32(items.eyes[0]) + big_endian32(items.eyes[1]);
  return boxed(
      "meta",
      box_flags() + boxed("hdlr", box_flags() + big_endian32(0) + "pict" + std::string(13, '\0')) +
          boxed("dinf", boxed("dref", box_flags() + big_endian32(1) + boxed("url ", box_flags(0, 1)))) +
          boxed("pitm", box_flags() + big_endian16(items.eyes[0])) +
          boxed("iinf", box_flags() + count + entries) + boxed("iref", box_flags() + items.references) +
          boxed("iprp", boxed("ipco", properties) +
                            boxed("ipma", box_flags() + big_endian32(associated) + associations)) +
          boxed("grpl", boxed("ster", box_flags() + pair)) + boxed("idat", grids) +
          boxed("iloc", box_flags(1) + big_endian16(four_byte_places) + count + places));
}

}  // namespace

Result<std::string> encode_spatial_heic(const StereoPhoto& photo) try {
  const Size size = photo.left.size();
  std::array coded{coded_eye(photo.left), coded_eye(photo.right)};
  const std::string properties = eye_properties(coded[0], size, 0) + intrinsics_box(photo) +
                                 eye_properties(coded[1], size, photo.baseline_m) +
                                 boxed("uuid", std::string(adjustment_uuid) + big_endian32(0));
  const HeicItems items = items_of(std::move(coded), photo);
  std::string data;
  for (const HeicItem& item : items.all)
    if (!item.is_grid()) data += item.data;
  const std::string brands = boxed("ftyp", "heic" + big_endian32(0) + "heicmif1");
  const std::size_t data_at =
      brands.size() + meta_box(items, properties, 0).size() + boxed("mdat", "").size();
  return brands + meta_box(items, properties, data_at) + boxed("mdat", data);
} catch (const vips::VError& error) {
  return fail(Errc::unavailable,
              "a spatial photo cannot be encoded ({}); write an .mpo, or a pair side by side",
              cause_of(error));
}

}  // namespace oriel
