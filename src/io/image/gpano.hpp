#pragma once

#include <string>

#include "io/image/picture.hpp"
#include "io/image/xmp.hpp"

// Google's Photo Sphere tags.

namespace oriel {

/// The picture, placed on the sphere if its tags say so. Sizes are read as angles, so they hold for a resized
/// picture too.
[[nodiscard]] Picture with_gpano_tags(Picture picture, const Xmp& xmp);

/// An XMP packet for a whole sphere, or its front half. `eye` is the size of one eye's picture.
[[nodiscard]] std::string gpano_packet(Size eye, bool front_half = false);

}  // namespace oriel
