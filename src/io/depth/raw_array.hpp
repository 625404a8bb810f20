#pragma once

#include <iosfwd>
#include <string_view>

#include "io/depth/depth_map.hpp"
#include "oriel/result.hpp"

// Two formats that are a line of text and then plain numbers. `name` is for messages.

namespace oriel {

inline constexpr std::string_view npy_signature = "\x93NUMPY";

/// A NumPy array of integers or floats with two axes, not counting axes of length 1 and a last one of 3 or 4.
[[nodiscard]] Result<DepthMap> read_npy(std::istream& file, std::string_view name);

void write_npy(std::ostream& file, const Image<float>& values);

/// A portable float map. Of a colour one, the first channel.
[[nodiscard]] Result<DepthMap> read_pfm(std::istream& file, std::string_view name);

}  // namespace oriel
