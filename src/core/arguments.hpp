#pragma once

#include <optional>
#include <string_view>

#include "core/limits.hpp"
#include "oriel/colour.hpp"
#include "oriel/image.hpp"
#include "oriel/motion.hpp"
#include "oriel/result.hpp"

// Checks on what a caller of the library passes beside its options.

namespace oriel {

/// NaN never passes, and an unset value always does.
[[nodiscard]] Result<> check_between(std::string_view name, std::optional<double> value, double least,
                                     double most);

[[nodiscard]] Result<> check_position(std::string_view name, Vec3 position_m);

[[nodiscard]] Result<> check_pixel_format(const PixelFormat& format);

/// Within the limits on output.
[[nodiscard]] Result<> check_frame_size(Size size);

[[nodiscard]] Result<> check_pixels(std::string_view name, const void* first, Size size,
                                    std::ptrdiff_t stride);

/// It has pixels, its rows do not overlap, and it is within the limits on input.
template <class T>
[[nodiscard]] Result<> check_pixels(std::string_view name, ImageView<T> picture) {
  return check_pixels(name, picture.row(0), picture.size(), picture.stride());
}

}  // namespace oriel
