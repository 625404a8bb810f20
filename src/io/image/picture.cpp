#include "io/image/picture.hpp"

#include <charconv>

#include "core/formatted.hpp"
#include "io/image/colour_tags.hpp"
#include "io/image/cylinder.hpp"
#include "io/image/decode.hpp"
#include "io/image/exr.hpp"
#include "io/image/gpano.hpp"
#include "io/image/vips.hpp"
#include "io/image/xmp.hpp"
#include "io/input_file.hpp"

namespace oriel {
namespace {

using vips::VImage;

std::optional<PictureFormat> format_of(const vips::VSource& source) {
  const char* loader = vips_foreign_find_load_source(source.get_source());
  vips_error_clear();
  for (const VipsDecoder& decoder : vips_decoders)
    if (loader != nullptr && std::string_view(loader).starts_with(decoder.type)) return decoder.format;
  return std::nullopt;
}

std::optional<float> focal_35mm_mm(const VImage& header) {
  constexpr const char* tag = "exif-ifd2-FocalLengthIn35mmFilm";
  if (header.get_typeof(tag) == 0) return std::nullopt;
  const std::string_view text = header.get_string(tag);
  int focal_mm = 0;  // EXIF writes 0 for unknown.
  std::from_chars(text.data(), text.data() + text.size(), focal_mm);
  return focal_mm > 0 ? std::optional(static_cast<float>(focal_mm)) : std::nullopt;
}

Xmp header_xmp(const VImage& header) {
  Xmp xmp;
  xmp.add(blob_of(header, VIPS_META_XMP_NAME));
  return xmp;
}

/// Most are TIFF files whose first picture is only a small preview, so their content does not tell.
bool is_camera_raw(const Path& file) {
  constexpr auto extensions = std::to_array<std::string_view>(
      {".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dng", ".erf", ".fff", ".iiq", ".mos",
       ".mrw", ".nef", ".nrw", ".orf", ".pef", ".raf", ".rw2", ".rwl", ".sr2", ".srw"});
  return std::ranges::contains(extensions, extension_of(file));
}

Result<Picture> read_header(Picture picture) try {
  std::optional<PictureFormat> format = format_of(source_of(picture));
  if ((!format || format == PictureFormat::tiff) && !picture.bytes && is_camera_raw(picture.file))
    format = PictureFormat::raw;
  if (!format)
    return fail(Errc::bad_file,
                "{}: is not a picture that Oriel reads; give a JPEG, PNG, HEIC, AVIF, WebP, JXL, TIFF or EXR",
                utf8(picture.file));
  picture.format = *format;
  const VImage header = load_picture(picture);
  ORIEL_TRY(const Size stored, checked_size(utf8(picture.file), header.width(), header.height()));

  // libheif turns the pixels itself, and the EXIF tag of such a file only repeats that turn.
  if (format != PictureFormat::heif)
    picture.orientation = Orientation::from_exif(vips_image_get_orientation(header.get_image()));
  picture.whole = picture.orientation.turn(stored);
  picture.region = {.width = picture.whole.width, .height = picture.whole.height};
  picture.focal_35mm_mm = focal_35mm_mm(header);
  return with_gpano_tags(std::move(picture), header_xmp(header));
} catch (const vips::VError& error) {
  return damaged(picture, error);
}

/// To 8-bit sRGB, over white.
VImage to_srgb(VImage image, const std::optional<ColourTags>& tags) {
  if (tags) {
    if (tags->differs_from_srgb()) image = convert_to_srgb(image, *tags);
  } else if (std::optional profile = IccLight::open(blob_of(image, VIPS_META_ICC_NAME));
             profile && image.bands() >= 3 && profile->gamut() != ColourSpace::srgb) {
    // Little CMS would clip what sRGB lacks.
    image = convert_to_srgb(image, *std::move(profile));
  } else if (image.get_typeof(VIPS_META_ICC_NAME) != 0) {
    image = image.icc_transform(
        "srgb",
        VImage::option()->set("embedded", true)->set("intent", VIPS_INTENT_PERCEPTUAL)->set("depth", 8));
  }
  image = image.colourspace(VIPS_INTERPRETATION_sRGB).cast(VIPS_FORMAT_UCHAR);
  if (image.bands() == 3) return image;
  return image.extract_band(0, VImage::option()->set("n", 4))
      .flatten(VImage::option()->set("background", 255.0));
}

}  // namespace

Result<Picture> open_picture(const Path& file) {
  ORIEL_TRY(const std::string start, read_bytes(file, exr_signature.size()));
  return start == exr_signature ? open_exr(file) : read_header({.file = file});
}

Result<Picture> open_picture(const Path& file, std::string bytes) {
  return read_header({.file = file, .bytes = std::make_shared<const std::string>(std::move(bytes))});
}

Result<Picture> open_inner_picture(const Picture& photo, std::string bytes) {
  ORIEL_TRY(Picture inner, open_picture(photo.file, std::move(bytes)));
  inner.whole = photo.orientation.turn(inner.orientation.turn(inner.whole));
  inner.region = {.width = inner.whole.width, .height = inner.whole.height};
  inner.orientation = photo.orientation;
  inner.focal_35mm_mm = photo.focal_35mm_mm;
  return inner;
}

Result<Image<Rgba8>> read_colour(const Picture& picture, Size scaled, Rect crop) try {
  if (picture.is_cylinder) {
    Picture flat = picture;
    flat.is_cylinder = false;
    ORIEL_TRY(const Image<Rgba8> columns,
              read_colour(flat, scaled, {.x = crop.x, .width = crop.width, .height = scaled.height}));
    const Image<Rgba8> rows = equirect_from_cylinder(columns.view(), *picture.part);
    return Image<Rgba8>(rows.view().crop({.y = crop.y, .width = crop.width, .height = crop.height}));
  }
  const Size stored_size = picture.orientation.turn(scaled);
  const Rect stored_crop = picture.orientation.stored(crop, scaled);

  ORIEL_TRY(const StoredColour decoded, decode_colour(picture, scaled));
  VImage image = decoded.image;
  // Colour is cheaper to convert after shrinking, but what is transparent must not bleed into the filter.
  image = image.has_alpha() ? resize(to_srgb(image, decoded.tags), stored_size)
                            : to_srgb(resize(image, stored_size), decoded.tags);

  Image<Rgba8> stored(stored_crop.size());
  image.crop(stored_crop.x, stored_crop.y, stored_crop.width, stored_crop.height)
      .bandjoin(255.0)
      .write(borrow(stored.view(), 4, VIPS_FORMAT_UCHAR));
  return upright(std::move(stored), picture.orientation);
} catch (const vips::VError& error) {
  return damaged(picture, error);
}

Result<Image<Rgba8>> read_texture(const Picture& picture) try {
  const VImage image = stream_region(picture).colourspace(VIPS_INTERPRETATION_sRGB).cast(VIPS_FORMAT_UCHAR);
  Image<Rgba8> texels({.width = image.width(), .height = image.height()});
  (image.bands() == 3 ? image.bandjoin(255.0) : image.extract_band(0, VImage::option()->set("n", 4)))
      .write(borrow(texels.view(), 4, VIPS_FORMAT_UCHAR));
  return texels;
} catch (const vips::VError& error) {
  return damaged(picture, error);
}

std::string describe_decoders() {
  start_vips();
  std::string names;
  for (const VipsDecoder& decoder : vips_decoders)
    if (g_type_from_name(decoder.type) != 0) names += formatted("{}, ", decoder.name);
  return formatted("{}EXR (libvips {})", names, vips_version_string());
}

}  // namespace oriel
