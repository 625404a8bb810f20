#pragma once

#include <vector>

#include "scene/layer_mesh.hpp"
#include "scene/pixels.hpp"
#include "view/sphere.hpp"

namespace oriel {

/// About a sixth of a prepared sphere: layers on an equirectangular grid that is turned to put them on its
/// equator, where texels are nearly square.
struct Chart {
  mat3 world_from_chart{1};
  SphereGrid grid;          ///< Its centre is at angles of zero.
  Size size;                ///< Of one layer.
  Image<Rgba8> colour;      ///< The layers one below another.
  InverseDepthRange depth;  ///< What nearness spans; radial.
  LayerMesh mesh;
  Image<Rgba16> deep;  ///< As in a LayeredImage. All charts have it, or none.

  [[nodiscard]] vec3 direction_at(vec2 texel) const {
    return world_from_chart * direction_of(grid.angles_at(texel));
  }
  [[nodiscard]] float inverse_depth_of(Nearness nearness) const {
    return depth.farthest + depth.span() * static_cast<float>(nearness) / max_nearness;
  }
};

/// A panorama prepared for new viewpoints. Neighbouring charts overlap a little, so no crack opens.
struct SphereScene {
  std::vector<Chart> charts;
  float depth_error = 0;  ///< In 1/m: about how far the meshes stray from their layers.
  ColourSpace space = ColourSpace::srgb;
};

}  // namespace oriel
