#include "io/image/still.hpp"

#include "io/image/vips.hpp"

namespace oriel {

using vips::VImage;

bool is_still_name(const Path& file) {
  const std::string extension = extension_of(file);
  return extension == ".png" || extension == ".jpg" || extension == ".jpeg";
}

Result<> write_still(StagedFile& file, ImageView<const Rgba8> picture) try {
  assert(is_still_name(file.destination()));
  if (picture.stride() != picture.width()) return write_still(file, Image<Rgba8>(picture));
  start_vips();
  const VImage rgb = borrow(picture, 4, VIPS_FORMAT_UCHAR)
                         .extract_band(0, VImage::option()->set("n", 3))
                         .copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB));
  const auto target = vips::VTarget::new_to_file(utf8(file.path()).c_str());
  auto* options = VImage::option()->set("keep", VIPS_FOREIGN_KEEP_NONE);
  if (extension_of(file.destination()) == ".png")
    rgb.pngsave_target(target, options->set("compression", 1)->set("filter", VIPS_FOREIGN_PNG_FILTER_SUB));
  else
    rgb.jpegsave_target(target, options->set("Q", 95)->set("subsample_mode", VIPS_FOREIGN_SUBSAMPLE_OFF));
  return {};
} catch (const vips::VError& error) {
  return fail(Errc::io_failed, "{}: cannot be written ({}); free some space or choose another folder",
              utf8(file.destination()), cause_of(error));
}

}  // namespace oriel
