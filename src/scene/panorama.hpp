#pragma once

#include "scene/pixels.hpp"
#include "view/sphere.hpp"

namespace oriel {

/// One eye's equirectangular picture with its depth, as it was read. Someone else owns the pixels.
struct Panorama {
  ImageView<const Rgba8> colour;  ///< Alpha is ignored.
  /// Radial, in 1/m, finite and not negative. Any size: it is stretched over the colour.
  ImageView<const float> inverse_depth;
  SpherePart part;  ///< What both cover. The rest of the sphere is black.
  DeepView deep;    ///< If it is not empty, the same as `colour`, and drawn in its place.
};

}  // namespace oriel
