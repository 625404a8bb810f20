#include "io/image/still.hpp"

#include <algorithm>

#include "io/image/vips.hpp"

namespace oriel {

bool is_still_name(const Path& file) {
  constexpr auto extensions =
      std::to_array<std::string_view>({".png", ".jpg", ".jpeg", ".webp", ".avif", ".jxl", ".tif", ".tiff"});
  return std::ranges::contains(extensions, extension_of(file));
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

  vips::VImage rgb = borrow_rgb(picture).copy();
  if (!xmp.empty()) vips_image_set_blob_copy(rgb.get_image(), VIPS_META_XMP_NAME, xmp.data(), xmp.size());
  const vips::VTarget target = target_of(file);
  const std::string extension = extension_of(file.destination());
  auto* options =
      xmp.empty() ? without_metadata() : vips::VImage::option()->set("keep", VIPS_FOREIGN_KEEP_XMP);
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
  return {};
} catch (const vips::VError& error) {
  return unwritable(file, cause_of(error));
}

}  // namespace oriel
