#pragma once

#include <functional>
#include <vector>

#include "core/path.hpp"
#include "io/depth/depth_map.hpp"
#include "oriel/result.hpp"

namespace oriel {

/// Whether the main picture of a HEIC or AVIF has a depth image. Gain maps and mattes do not count.
[[nodiscard]] bool has_heif_depth(const Path& file);

[[nodiscard]] Result<DepthMap> read_heif_depth(const Path& file);

/// The main picture's auxiliary images whose type is `wanted`, turned as it is. A damaged one is left out.
[[nodiscard]] std::vector<DepthMap> read_heif_auxiliaries(
    const Path& file, const std::function<bool(std::string_view type)>& wanted);

}  // namespace oriel
