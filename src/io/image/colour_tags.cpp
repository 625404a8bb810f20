#include "io/image/colour_tags.hpp"

#include <libheif/heif.h>

#include <fstream>

#include "io/bytes.hpp"

namespace oriel {
namespace {

std::optional<ColourTags> heif_colour_tags(const Path& file) {
  const std::unique_ptr<heif_context, decltype(&heif_context_free)> context(heif_context_alloc(),
                                                                            heif_context_free);
  std::unique_ptr<heif_image_handle, decltype(&heif_image_handle_release)> photo(nullptr,
                                                                                 heif_image_handle_release);
  std::unique_ptr<heif_color_profile_nclx, decltype(&heif_nclx_color_profile_free)> tags(
      nullptr, heif_nclx_color_profile_free);
  if (heif_context_read_from_file(context.get(), utf8(file).c_str(), nullptr).code == heif_error_Ok)
    heif_context_get_primary_image_handle(context.get(), std::out_ptr(photo));
  if (photo) heif_image_handle_get_nclx_color_profile(photo.get(), std::out_ptr(tags));
  if (!tags) return std::nullopt;
  // libheif has already widened a narrow range.
  return ColourTags{.primaries = tags->color_primaries, .transfer = tags->transfer_characteristics};
}

/// Each chunk is its length, its type, its data and a checksum. This one comes before the pixels.
std::optional<ColourTags> png_colour_tags(const Path& file) {
  constexpr int signature_size = 8;
  std::ifstream stream(file, std::ios::binary);
  std::string start(12, '\0');
  for (stream.seekg(signature_size); stream.read(start.data(), std::ssize(start));
       stream.seekg(load<std::uint32_t>(start, 0, std::endian::big), std::ios::cur)) {
    const std::string_view type = slice(start, 4, 4);
    if (type == "IDAT") break;
    if (type == "cICP")
      return ColourTags{.primaries = static_cast<unsigned char>(start[8]),
                        .transfer = static_cast<unsigned char>(start[9]),
                        .full_range = start[11] != 0};
  }
  return std::nullopt;
}

/// A step in a libvips pipeline, which the step's output owns.
struct Conversion {
  vips::VImage from;
  std::optional<IccLight> profile;
  ColourConverter to_srgb;

  static int fill(VipsRegion* to, void* sequence, void* /*input*/, void* conversion, gboolean* /*stop*/) {
    auto* from = static_cast<VipsRegion*>(sequence);
    const Conversion& own = *static_cast<const Conversion*>(conversion);
    const VipsRect& area = to->valid;
    if (vips_region_prepare(from, &area) != 0) return -1;
    std::vector<vec3> light(area.width);
    for (int y = area.top; y < area.top + area.height; ++y) {
      const std::span row(reinterpret_cast<const Rgba16*>(VIPS_REGION_ADDR(from, area.left, y)),
                          light.size());
      auto* const out = reinterpret_cast<Rgba8*>(VIPS_REGION_ADDR(to, area.left, y));
      if (own.profile) (*own.profile)(row, light);
      for (int x = 0; x < area.width; ++x)
        out[x] = narrowed(own.profile ? own.to_srgb.encoded(light[x], row[x].a) : own.to_srgb(row[x]));
    }
    return 0;
  }
};

vips::VImage with_conversion(const vips::VImage& image, const ColourTags& tags,
                             std::optional<IccLight> profile) {
  vips::VImage deep = image.colourspace(VIPS_INTERPRETATION_RGB16);
  if (deep.bands() == 3) deep = deep.bandjoin(65535.0);
  deep = deep.extract_band(0, vips::VImage::option()->set("n", 4)).cast(VIPS_FORMAT_USHORT);

  vips::VImage converted(vips_image_new());
  VipsImage* out = converted.get_image();
  auto* conversion = new Conversion{
      .from = deep, .profile = std::move(profile), .to_srgb = ColourConverter(tags, ColourSpace::srgb)};
  g_object_set_data_full(&out->parent_instance.parent_instance, "conversion", conversion,
                         [](void* owned) { delete static_cast<Conversion*>(owned); });
  if (vips_image_pipelinev(out, VIPS_DEMAND_STYLE_THINSTRIP, deep.get_image(), nullptr) != 0)
    throw vips::VError();
  out->BandFmt = VIPS_FORMAT_UCHAR;
  out->Type = VIPS_INTERPRETATION_sRGB;
  if (vips_image_generate(out, vips_start_one, Conversion::fill, vips_stop_one, deep.get_image(),
                          conversion) != 0)
    throw vips::VError();
  return converted;
}

}  // namespace

std::optional<ColourTags> read_colour_tags(const Picture& picture, std::string_view profile) {
  if (const std::optional<ColourTags> tags = icc_colour_tags(profile); tags && tags->is_hdr()) return tags;
  if (picture.bytes) return std::nullopt;
  if (picture.format == PictureFormat::png) return png_colour_tags(picture.file);
  if (picture.format != PictureFormat::heif) return std::nullopt;
  // A profile can only approximate HDR.
  const std::optional<ColourTags> tags = heif_colour_tags(picture.file);
  return tags && (tags->is_hdr() || profile.empty()) ? tags : std::nullopt;
}

vips::VImage convert_to_srgb(const vips::VImage& image, const ColourTags& tags) {
  return with_conversion(image, tags, std::nullopt);
}

vips::VImage convert_to_srgb(const vips::VImage& image, IccLight profile) {
  return with_conversion(image, tags_of(ColourSpace::rec2020), std::move(profile));
}

}  // namespace oriel
