#pragma once

#include "core/path.hpp"
#include "io/depth/depth_map.hpp"
#include "oriel/result.hpp"

namespace oriel {

/// Whether the main picture of a HEIC or AVIF has a depth image. Gain maps and mattes do not count.
[[nodiscard]] bool has_heif_depth(const Path& file);

[[nodiscard]] Result<DepthMap> read_heif_depth(const Path& file);

}  // namespace oriel
