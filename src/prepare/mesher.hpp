#pragma once

#include <functional>

#include "scene/layer_mesh.hpp"

namespace oriel {

/// How far a mesh strays from its layers, in pixels of parallax at the end of the motion.
inline constexpr float mesh_error_px = 0.3f;

struct ColumnSpan {
  int begin = 0;
  int end = 0;
};

struct MeshOptions {
  /// As in PrepareOptions. It turns errors of depth into pixels.
  float shift_px_m = 0;
  /// Which cells of a row to mesh; cell (x, y) lies between texels (x, y) and (x + 1, y + 1). Default: all.
  std::function<ColumnSpan(int layer, int y)> columns;
  /// Where a texel lies, in pixels, once it is raised by `height_px` off the picture. For a picture that is
  /// not flat: its curve then bounds the size of the triangles.
  std::function<vec3(vec2 texel, float height_px)> place = [](vec2 texel, float height_px) {
    return vec3(texel, height_px);
  };
};

/// The result is the same for any number of threads.
[[nodiscard]] LayerMesh mesh_layers(const LayeredImage& scene, const MeshOptions& options);

}  // namespace oriel
