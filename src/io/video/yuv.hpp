#pragma once

#include "core/yuv420.hpp"

namespace oriel {

/// Alpha is ignored. Requires an even size, the same as that of `yuv.y`.
void to_yuv420(ImageView<const Rgba8> rgb, const Yuv420View& yuv);

}  // namespace oriel
