#include "core/arguments.hpp"

#include <cmath>

namespace oriel {

Result<> check_between(std::string_view name, std::optional<double> value, double least, double most) {
  // The bounds hold for a float too, which may round to just outside them.
  if (!value || (*value >= least - 1e-6 * std::abs(least) && *value <= most + 1e-6 * std::abs(most)))
    return {};
  return fail(Errc::bad_option, "{} must be from {:g} to {:g}, not {:g}", name, least, most, *value);
}

Result<> check_position(std::string_view name, Vec3 position_m) {
  for (const float metres : {position_m.x, position_m.y, position_m.z})
    ORIEL_CHECK(check_between(name, metres, -1e6, 1e6));
  return {};
}

Result<> check_pixel_format(const PixelFormat& format) {
  if (format.space > ColourSpace::linear) return fail(Errc::bad_option, "there is no such colour space");
  if (format.bits != 8 && format.bits != 10 && format.bits != 16)
    return fail(Errc::bad_option, "bits must be 8, 10 or 16, not {}", format.bits);
  return {};
}

Result<> check_frame_size(Size size) {
  if (size.width < 1 || size.height < 1)
    return fail(Errc::bad_option, "a frame of {}x{} has no pixels", size.width, size.height);
  if (std::max(size.width, size.height) <= limits::output_side_px && size.area() <= limits::output_area_px)
    return {};
  return fail(Errc::too_large,
              "a frame of {}x{} is past the limit of {} px a side and {} MP; give a smaller --size",
              size.width, size.height, limits::output_side_px, limits::output_area_px / 1'000'000);
}

Result<> check_pixels(std::string_view name, const void* first, Size size, std::ptrdiff_t stride) {
  if (first == nullptr || size.width < 1 || size.height < 1)
    return fail(Errc::bad_option, "the {} has no pixels", name);
  if (stride < size.width)
    return fail(Errc::bad_option, "the {} has a stride of {} pixels, which is less than its width of {}",
                name, stride, size.width);
  if (std::max(size.width, size.height) <= limits::input_side_px && size.area() <= limits::input_area_px)
    return {};
  return fail(Errc::too_large, "the {} is {}x{}, past the limit of {} px a side and {} MP", name, size.width,
              size.height, limits::input_side_px, limits::input_area_px / 1'000'000);
}

}  // namespace oriel
