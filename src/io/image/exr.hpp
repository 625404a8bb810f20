#pragma once

#include "io/depth/depth_map.hpp"
#include "io/image/picture.hpp"

// OpenEXR, which libvips does not read. The picture is the display window, and is zero outside the data
// window.

namespace oriel {

class LightPicture;

inline constexpr std::string_view exr_signature = "\x76\x2F\x31\x01";

[[nodiscard]] Result<Picture> open_exr(const Path& file);

/// The picture's region. Unless its alpha is kept, it lies over black, as it is stored.
[[nodiscard]] Result<LightPicture> read_exr_colour(const Picture& picture, bool keeps_alpha);

[[nodiscard]] bool has_exr_z(const Path& file);

/// The Z channel as distances, or without one the first colour channel as disparity.
[[nodiscard]] Result<DepthMap> read_exr_depth(const Picture& picture);

}  // namespace oriel
