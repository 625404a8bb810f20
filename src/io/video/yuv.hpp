#pragma once

#include <cstdint>

#include "oriel/image.hpp"

namespace oriel {

/// Limited-range BT.709. The chroma planes have half the width and half the height.
struct Yuv420View {
  ImageView<std::uint8_t> y, cb, cr;
};

/// Chroma is sited as H.264 assumes: on the even columns, halfway between two rows. Alpha is ignored.
/// Requires an even size, the same as that of `yuv.y`.
void to_yuv420(ImageView<const Rgba8> rgb, const Yuv420View& yuv);

}  // namespace oriel
