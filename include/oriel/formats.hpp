#pragma once

#include <cstdint>

namespace oriel {

enum class CodecId : std::uint8_t { h264, h265, av1, vp9, prores, prores_4444, gif, webp, raw };

/// How one picture holds two eyes. The left is above, or on the left.
enum class EyeLayout : std::uint8_t { mono, over_under, side_by_side };

}  // namespace oriel
