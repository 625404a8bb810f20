#pragma once

#include <optional>
#include <string>

#include "io/image/xmp.hpp"
#include "view/sphere.hpp"

// Google's Photo Sphere tags.

namespace oriel {

[[nodiscard]] bool names_equirect(const Xmp& xmp);

/// Nothing if the tags give no usable size. They are read as angles, so they hold for a resized picture too.
[[nodiscard]] std::optional<SpherePart> tagged_part(const Xmp& xmp, Size picture);

/// An XMP packet for a whole sphere. `eye` is the size of one eye's picture.
[[nodiscard]] std::string gpano_packet(Size eye);

}  // namespace oriel
