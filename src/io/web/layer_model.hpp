#pragma once

#include <functional>

#include "io/web/glb.hpp"
#include "scene/layer_mesh.hpp"

namespace oriel {

/// Meshed layers that share one camera: a photo, or a chart of a panorama.
struct LayerStack {
  Size size;                      ///< Of one layer.
  ImageView<const Rgba8> colour;  ///< The layers one below another.
  const LayerMesh* mesh;
  InverseDepthRange depth;
  float shift_px_m;  ///< What the mesh was made for.
  mat4 world_from_camera;
  /// Where a texel stands, for the camera.
  std::function<vec3(vec2 texel, float inverse_depth)> place;
  bool on_sphere = false;  ///< Texels are even in longitude and latitude, and not on a plane.
};

/// Adds a node of unlit meshes, and for each new material the extras that the player's shader reads.
void add_layer_stack(const LayerStack& stack, Model3d& model, GlbOptions& options);

}  // namespace oriel
