#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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

/// The further pictures in one of Apple's JPEGs whose type or subtype is `wanted`, still encoded.
[[nodiscard]] std::vector<std::string> find_apple_auxiliaries(
    std::string_view file, const std::function<bool(std::string_view type)>& wanted);

}  // namespace oriel
