#pragma once

#include "io/depth/depth_map.hpp"
#include "io/image/picture.hpp"

namespace oriel {

/// The stored numbers of a picture's region, untouched by gamma, colour profile or alpha. False colour is
/// decoded.
[[nodiscard]] Result<DepthMap> read_depth(const Picture& picture,
                                          DepthEncoding encoding = DepthEncoding::grey);

/// The same for a file that is a picture, a PFM or a NumPy array.
[[nodiscard]] Result<DepthMap> read_depth(const Path& file, DepthEncoding encoding = DepthEncoding::grey);

}  // namespace oriel
