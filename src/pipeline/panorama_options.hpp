#pragma once

#include <optional>

#include "view/sphere.hpp"

namespace oriel {

struct PanoramaOptions {
  Projection view = Projection::perspective;
  std::optional<float> fov_deg;  ///< Horizontal. Default: 90 on the frame's long side.
  std::optional<Look> look;      ///< Default: ahead, or at the middle of a cropped panorama.
};

}  // namespace oriel
