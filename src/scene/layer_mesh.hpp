#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "scene/layered_image.hpp"

namespace oriel {

/// A texel's centre in a layered image. The GPU reads it as it is.
struct LayerVertex {
  std::uint16_t x;
  std::uint16_t y;
  Nearness nearness;
  std::uint16_t layer;
};

enum class Cover : std::uint8_t {
  solid,  ///< Over opaque texels only.
  soft,   ///< At an outline, which the texture's alpha draws.
  /// A coarse, unbroken sheet with the last layer's colour and no alpha. It is for the pixels that nothing
  /// else covers, once the eye has gone farther than the layers were made for.
  backstop,
};
inline constexpr int cover_count = 3;

/// The triangles of one tile of one layer.
struct MeshPatch {
  Rect area;
  Nearness nearest = 0;
  /// The triangles of `Cover` i are indices [starts[i], starts[i + 1]).
  std::array<std::uint32_t, cover_count + 1> starts{};
};

/// A layered image's sheets as triangles, cut at every cliff. They face the camera, anticlockwise.
struct LayerMesh {
  std::vector<LayerVertex> vertices;
  std::vector<std::uint32_t> indices;
  std::vector<MeshPatch> patches;  ///< From the first layer to the last.
};

}  // namespace oriel
