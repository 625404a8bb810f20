#include "io/image/still.hpp"

#include "io/image/vips.hpp"

namespace oriel {

bool is_still_name(const Path& file) {
  const std::string extension = extension_of(file);
  return extension == ".png" || extension == ".jpg" || extension == ".jpeg";
}

Result<> write_still(StagedFile& file, ImageView<const Rgba8> picture) try {
  assert(is_still_name(file.destination()));
  if (picture.stride() != picture.width()) return write_still(file, Image<Rgba8>(picture));

  const vips::VImage rgb = borrow_rgb(picture);
  const vips::VTarget target = target_of(file);
  auto* options = without_metadata();
  if (extension_of(file.destination()) == ".png")
    rgb.pngsave_target(target, options->set("compression", 1)->set("filter", VIPS_FOREIGN_PNG_FILTER_SUB));
  else
    rgb.jpegsave_target(target, options->set("Q", 95)->set("subsample_mode", VIPS_FOREIGN_SUBSAMPLE_OFF));
  return {};
} catch (const vips::VError& error) {
  return unwritable(file, cause_of(error));
}

}  // namespace oriel
