#include "io/image/still.hpp"

#include <algorithm>

#include "io/image/exr_writer.hpp"
#include "io/image/icc.hpp"
#include "io/image/tagged_stills.hpp"
#include "io/image/vips.hpp"

namespace oriel {
namespace {

struct StillFormat {
  std::string_view extension;
  PixelLimits limits;
};

constexpr auto still_formats = std::to_array<StillFormat>({
    {".png", {.most_bits = 16, .wide = true, .hdr = true, .alpha = true}},
    {".jpg", {.wide = true}},
    {".jpeg", {.wide = true}},
    {".webp", {.wide = true, .alpha = true}},
    {".avif", {.most_bits = 10, .wide = true, .hdr = true, .alpha = true}},
    {".jxl", {.most_bits = 16, .wide = true, .hdr = true, .alpha = true}},
    {".tif", {.most_bits = 16, .wide = true, .alpha = true}},
    {".tiff", {.most_bits = 16, .wide = true, .alpha = true}},
    {".exr", {.least_bits = 16, .most_bits = 16, .wide = true, .hdr = true, .alpha = true}},
});

/// Keeps these two and nothing else. Either may be empty.
void save_with_vips(const vips::VImage& pixels, const std::string& extension, const vips::VTarget& target,
                    std::string_view xmp, std::string_view profile) {
  const vips::VImage rgb = pixels.copy();
  unsigned kept = VIPS_FOREIGN_KEEP_NONE;
  const auto keep = [&](const char* name, std::string_view bytes, unsigned flag) {
    if (bytes.empty()) return;
    vips_image_set_blob_copy(rgb.get_image(), name, bytes.data(), bytes.size());
    kept |= flag;
  };
  keep(VIPS_META_XMP_NAME, xmp, VIPS_FOREIGN_KEEP_XMP);
  keep(VIPS_META_ICC_NAME, profile, VIPS_FOREIGN_KEEP_ICC);
  auto* options = vips::VImage::option()->set("keep", static_cast<int>(kept));
  if (extension == ".png")
    rgb.pngsave_target(target, options->set("compression", 1)->set("filter", VIPS_FOREIGN_PNG_FILTER_SUB));
  else if (extension == ".webp")
    rgb.webpsave_target(target, options->set("Q", 92)->set("smart_subsample", true));
  else if (extension == ".avif")
    rgb.heifsave_target(target, options->set("compression", VIPS_FOREIGN_HEIF_COMPRESSION_AV1)
                                    ->set("bitdepth", 8)
                                    ->set("Q", 85)
                                    ->set("effort", 2)
                                    ->set("subsample_mode", VIPS_FOREIGN_SUBSAMPLE_OFF));
  else if (extension == ".jxl")
    rgb.jxlsave_target(target, options->set("Q", 95)->set("effort", 4));
  else if (extension.starts_with(".tif"))
    rgb.tiffsave_target(target, options->set("compression", VIPS_FOREIGN_TIFF_COMPRESSION_LZW));
  else
    rgb.jpegsave_target(target, options->set("Q", 95)->set("subsample_mode", VIPS_FOREIGN_SUBSAMPLE_OFF));
}

Result<> write_encoded(const StagedFile& file, const Result<std::string>& bytes) {
  if (!bytes)
    return fail(Errc::too_large, "{}: cannot be encoded ({}); give a smaller --size, or another format",
                utf8(file.destination()), bytes.error().message);
  const vips::VTarget target = target_of(file);
  if (vips_target_write(target.get_target(), bytes->data(), bytes->size()) != 0 ||
      vips_target_end(target.get_target()) != 0)
    throw vips::VError();
  return {};
}

}  // namespace

bool is_still_name(const Path& file) {
  return std::ranges::contains(still_formats, extension_of(file), &StillFormat::extension);
}

PixelLimits still_limits(const Path& file) {
  const auto found = std::ranges::find(still_formats, extension_of(file), &StillFormat::extension);
  return found != still_formats.end() ? found->limits : PixelLimits();
}

Result<> check_still(const Path& file, Size size, const PixelFormat& format) {
  ORIEL_CHECK(check_still_size(file, size));
  return check_holds(file, extension_of(file), still_limits(file), format);
}

Result<> check_still_size(const Path& file, Size size) {
  constexpr int most_px = 16'383;
  const std::string extension = extension_of(file);
  if ((extension != ".webp" && extension != ".avif") || std::max(size.width, size.height) <= most_px)
    return {};
  return fail(Errc::too_large,
              "{}: {}x{} is past this format's {} pixels a side; lower --size, or use .png or .jpg",
              utf8(file), size.width, size.height, most_px);
}

Result<> write_still(StagedFile& file, ImageView<const Rgba8> picture, std::string_view xmp) try {
  assert(is_still_name(file.destination()));
  ORIEL_CHECK(check_still_size(file.destination(), picture.size()));
  if (picture.stride() != picture.width()) return write_still(file, Image<Rgba8>(picture), xmp);
  const std::string extension = extension_of(file.destination());
  if (extension == ".exr") return write_exr(file, widened(picture), {});
  save_with_vips(borrow_rgb(picture), extension, target_of(file), xmp, {});
  return {};
} catch (const vips::VError& error) {
  return unwritable(file, cause_of(error));
}

Result<> write_still(StagedFile& file, ImageView<const Rgba16> picture, const PixelFormat& format,
                     std::string_view xmp) try {
  ORIEL_CHECK(check_still(file.destination(), picture.size(), format));
  if (picture.stride() != picture.width()) return write_still(file, Image<Rgba16>(picture), format, xmp);
  const std::string extension = extension_of(file.destination());
  if (extension == ".exr") return write_exr(file, picture, format);
  if (extension == ".avif") return write_encoded(file, encode_avif(picture, format, xmp));
  if (extension == ".jxl") return write_encoded(file, encode_jxl(picture, format, xmp));

  const bool is_narrow = std::min(format.bits, still_limits(file.destination()).most_bits) == 8;
  const Image<Rgba8> narrow = is_narrow ? narrowed(picture) : Image<Rgba8>();
  const vips::VImage pixels =
      (is_narrow ? borrow(narrow.view(), 4, VIPS_FORMAT_UCHAR) : borrow(picture, 4, VIPS_FORMAT_USHORT))
          .extract_band(0, vips::VImage::option()->set("n", format.alpha ? 4 : 3))
          .copy(vips::VImage::option()->set(
              "interpretation", is_narrow ? VIPS_INTERPRETATION_sRGB : VIPS_INTERPRETATION_RGB16));
  if (!is_hdr(format.space)) {
    save_with_vips(pixels, extension, target_of(file), xmp,
                   format.space == ColourSpace::srgb ? "" : icc_profile_of(format.space));
    return {};
  }
  const vips::VTarget memory = vips::VTarget::new_to_memory();
  save_with_vips(pixels, extension, memory, xmp, {});
  const VipsArea& png = memory.get_target()->blob->area;
  return write_encoded(file,
                       with_colour_tags({static_cast<const char*>(png.data), png.length}, format.space));
} catch (const vips::VError& error) {
  return unwritable(file, cause_of(error));
}

}  // namespace oriel
