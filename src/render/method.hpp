#pragma once

#include <cstdint>

namespace oriel {

enum class Method : std::uint8_t {
  layers,  ///< Marches through every layer of the scene.
  shift,   ///< Two taps of the first layer: the classic fake 3D, and the speed floor.
  search,  ///< Looks through the first layer for the nearest texel that lands on the pixel.
  splat,   ///< Moves the first layer's texels through a z-buffer, and fills gaps from their far side.
};

struct RenderOptions {
  Method method = Method::layers;
  bool show_holes = false;  ///< For `search` and `splat`, which find their holes as they draw.
};

}  // namespace oriel
