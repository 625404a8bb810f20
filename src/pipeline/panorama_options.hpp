#pragma once

#include <optional>

#include "view/sphere.hpp"

namespace oriel {

struct PanoramaOptions {
  Projection view = Projection::perspective;
  std::optional<float> fov_deg;  ///< Horizontal. Default: 90 on the frame's long side.
  std::optional<Look> look;      ///< Default: ahead, or at the middle of a cropped panorama.
  /// To the right, over a clip. Default: a glance to each side, unless another movement was asked for.
  std::optional<float> sweep_deg;
  bool mono = false;  ///< Otherwise the whole sphere of a stereo panorama keeps both eyes.
};

}  // namespace oriel
