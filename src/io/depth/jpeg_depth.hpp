#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/depth/depth_map.hpp"

namespace oriel {

/// A depth map that a phone has left in a JPEG, still encoded as a picture.
struct JpegDepth {
  std::string_view standard;  ///< Its name, for the user.
  std::string picture;        ///< Empty if the file announces a map that it no longer holds whole.
  DepthKind kind = DepthKind::disparity;
  double black = 0;  ///< The values that the picture's black and white stand for.
  double white = 1;
  std::string sharp_photo;  ///< The photo before the phone blurred its background, if that was kept.
};

/// Knows GDepth, Dynamic Depth and Apple's portraits, and passes over gain maps, mattes and previews.
[[nodiscard]] std::optional<JpegDepth> find_jpeg_depth(std::string_view file);

}  // namespace oriel
