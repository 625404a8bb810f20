#pragma once

#include <cstddef>
#include <cstdint>

/// Input past these is refused before any work is done. docs/inputs.md lists them for users.
namespace oriel::limits {

inline constexpr int input_side_px = 65'500;
inline constexpr std::ptrdiff_t input_area_px = 400'000'000;
inline constexpr int depth_side_px = 8192;  ///< A longer depth map is thinned to this, not refused.
inline constexpr std::int64_t model_file_bytes = 8'000'000'000;
inline constexpr int output_side_px = 32'000;
inline constexpr std::ptrdiff_t output_area_px = 210'000'000;

}  // namespace oriel::limits
