#include "source/depth/picture_repairs.hpp"

#include "io/image/artwork.hpp"

namespace oriel {
namespace {

Result<> read_mask_pixels(MaskImage& mask) {
  if (mask.pixels || mask.file.empty()) return {};
  ORIEL_TRY(Image<std::uint8_t> pixels, read_mask(mask.file));
  mask.pixels = std::make_shared<const Image<std::uint8_t>>(std::move(pixels));
  return {};
}

/// Marks are drawn on the picture as it is shown elsewhere, with any bars.
MarkedArea marked_area_of(const Picture& picture) {
  if (picture.with_bars != picture.whole) return {.photo = picture.region.size()};
  const vec2 corner(picture.region.x, picture.region.y);
  const vec2 whole = extent_of(picture.whole);
  return {.photo = picture.whole,
          .covered = {.least = corner / whole, .most = (corner + extent_of(picture.region.size())) / whole}};
}

}  // namespace

Result<> read_masks(std::vector<Repair>& repairs, MaskImage& matte) {
  for (Repair& repair : repairs)
    for (Mark& mark : repair.marks) ORIEL_CHECK(read_mask_pixels(mark.mask));
  return read_mask_pixels(matte);
}

Result<> repair_picture(RgbdPicture& source, const LoadOptions& options, const Monitor& monitor) {
  if (options.repairs.empty() && options.matte.empty()) return {};
  Picture stored = source.picture;
  stored.is_cylinder = false;
  if (stored.eyes != EyeLayout::mono)
    return fail(Errc::bad_option, "{}: holds two eyes, so --repair and --matte cannot apply; leave them out",
                utf8(stored.file));
  // Marks are drawn on the left eye, and the right would show what they have changed as it was.
  source.right_eye.reset();
  std::vector<Repair> repairs = options.repairs;
  MaskImage matte = options.matte;
  ORIEL_CHECK(read_masks(repairs, matte));
  const RepairSubject photo{
      .name = utf8(stored.file),
      .size = source.size,
      .area = marked_area_of(stored),
      .sphere = stored.is_equirect ? std::optional(stored.part.value_or(SpherePart())) : std::nullopt,
      .read = [&](Size scaled, Rect crop) { return read_colour(stored, scaled, crop); }};
  ORIEL_TRY(source.cutouts, make_repairs(source.inverse_depth, repairs, matte, photo, monitor));
  return {};
}

std::vector<Path> mask_files(const LoadOptions& options) {
  std::vector<Path> files{options.matte.file};
  for (const Repair& repair : options.repairs)
    for (const Mark& mark : repair.marks) files.push_back(mark.mask.file);
  std::erase(files, Path());
  return files;
}

}  // namespace oriel
