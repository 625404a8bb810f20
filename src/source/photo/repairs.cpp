#include "source/photo/repairs.hpp"

#include "core/arguments.hpp"
#include "core/path.hpp"
#include "prepare/pinned.hpp"
#include "view/window.hpp"

namespace oriel {
namespace {

/// A 4K frame's long side.
constexpr int sharpest_pin_px = 3840;

Result<> check_mask(const MaskImage& mask, Size photo) {
  const std::string name = mask.file.empty() ? "a mask" : utf8(mask.file);
  if (!mask.pixels)
    return fail(Errc::bad_option, "{}: make_photo reads no files; give the mask's pixels, or use load", name);
  ORIEL_CHECK(check_pixels("mask", mask.pixels->view()));
  // A small mask's sides are rounded.
  const Size size = mask.pixels->size();
  const Size fitting = size_in_shape(extent_of(photo), std::max(size.width, size.height));
  if (differ_in_shape(extent_of(size), extent_of(photo)) &&
      std::abs(size.width - fitting.width) + std::abs(size.height - fitting.height) > 1)
    return fail(Errc::bad_file, "{}: has another shape than the photo, which is {}x{}; export it uncropped",
                name, photo.width, photo.height);
  return {};
}

Result<> check_repairable(std::span<const Repair> repairs, const MaskImage& matte,
                          const RepairSubject& photo) {
  if (photo.sphere && !matte.empty())
    return fail(Errc::bad_option,
                "{}: --matte has no meaning on a panorama; use it as the mask of a --repair", photo.name);
  if (!matte.empty()) ORIEL_CHECK(check_mask(matte, photo.area.photo));
  for (const Repair& repair : repairs) {
    if (photo.sphere && repair.make == RepairKind::pinned)
      return fail(Errc::bad_option, "{}: a panorama has no frame to pin a region to; use an --overlay",
                  photo.name);
    for (const Mark& mark : repair.marks)
      if (mark.shape == MarkShape::mask) ORIEL_CHECK(check_mask(mark.mask, photo.area.photo));
  }
  return {};
}

Result<Image<std::uint8_t>> matte_between_bars(const MaskImage& matte, const RepairSubject& photo) {
  const glm::ivec2 size(
      glm::max(glm::round(extent_of(matte.pixels->size()) * photo.area.covered.size()), 1.0f));
  Image<std::uint8_t> part = mask_on_grid(*matte.pixels, photo.area, {size.x, size.y});
  if (const auto [least, most] = std::ranges::minmax(part.pixels()); least > 127 || most <= 127)
    return fail(Errc::bad_file, "{}: shows no outline; a matte is white or opaque only where the subject is",
                matte.file.empty() ? "the matte" : utf8(matte.file));
  // Tools that cut things out leave noise at both ends, which would pass for doubt.
  constexpr int noise_levels = 12;
  for (std::uint8_t& level : part.pixels())
    level = static_cast<std::uint8_t>(
        std::clamp((level - noise_levels) * 255 / (255 - 2 * noise_levels), 0, 255));
  return part;
}

Result<> pin(const Repair& repair, const RepairSubject& photo, Cutouts& cutouts) {
  const Size size = size_in_shape(extent_of(photo.size),
                                  std::min(sharpest_pin_px, std::max(photo.size.width, photo.size.height)));
  ORIEL_TRY(const Image<Rgba8> colour, photo.read(size, {.width = size.width, .height = size.height}));
  std::optional<Lifted> lifted = lift_out(repair, colour, photo.area);
  if (!lifted)
    return fail(
        Errc::bad_option,
        "{}: nothing in the pinned region differs from what is round it; add snap=off to pin all of it",
        photo.name);
  cutouts.pinned.push_back(std::move(lifted->overlay));
  cutouts.holes.push_back(std::make_shared<const Mask>(std::move(lifted->hole)));
  return {};
}

}  // namespace

Result<Cutouts> make_repairs(Image<float>& inverse_depth, std::span<const Repair> repairs,
                             const MaskImage& matte, const RepairSubject& photo, const Monitor& monitor) {
  Cutouts cutouts;
  if (repairs.empty() && matte.empty()) return cutouts;
  ORIEL_CHECK(check_repairable(repairs, matte, photo));
  cutouts.is_repaired = true;
  inverse_depth = fine_enough_to_repair(std::move(inverse_depth), photo.size);
  if (!matte.empty()) {
    ORIEL_TRY(Image<std::uint8_t> alpha, matte_between_bars(matte, photo));
    cutouts.matte = std::make_shared<const Image<std::uint8_t>>(std::move(alpha));
    fit_depth_to_matte(inverse_depth, *matte.pixels, photo.area);
  }
  if (repairs.empty()) return cutouts;

  const Size size = inverse_depth.size();
  ORIEL_TRY(const Image<Rgba8> colour, photo.read(size, {.width = size.width, .height = size.height}));
  for (int number = 1; const Repair& repair : repairs) {
    if (monitor.cancelled()) return fail(Errc::cancelled, "stopped while the depth was being repaired");
    if (!repair_depth(inverse_depth, repair, {.colour = colour, .area = photo.area, .sphere = photo.sphere}))
      return fail(Errc::bad_option, "{}: the region of repair {} is empty; mark more of the photo",
                  photo.name, number);
    if (repair.make == RepairKind::pinned) ORIEL_CHECK(pin(repair, photo, cutouts));
    ++number;
  }
  return cutouts;
}

ColourSource with_cutouts(ColourSource colours, const Cutouts& cutouts) {
  if (cutouts.matte) colours.read_people = [matte = cutouts.matte] { return matte->clone(); };
  if (cutouts.holes.empty()) return colours;
  colours.read = [read = colours.read, holes = cutouts.holes](Size scaled,
                                                              Rect crop) -> Result<Image<Rgba8>> {
    ORIEL_TRY(Image<Rgba8> colour, read(scaled, crop));
    for (const std::shared_ptr<const Mask>& hole : holes) paint_over(colour, *hole, scaled, crop);
    return colour;
  };
  colours.read_deep = [read = colours.read_deep, holes = cutouts.holes](
                          Size scaled, Rect crop, const PixelFormat& format) -> Result<Image<Rgba16>> {
    ORIEL_TRY(Image<Rgba16> deep, read(scaled, crop, format));
    Image<Rgba8> painted = narrowed(deep);
    for (const std::shared_ptr<const Mask>& hole : holes) paint_over(painted, *hole, scaled, crop);
    for (std::ptrdiff_t i = 0; i < deep.size().area(); ++i)
      if (painted[i] != narrowed(deep[i])) deep[i] = widened(painted[i]);
    return deep;
  };
  return colours;
}

}  // namespace oriel
