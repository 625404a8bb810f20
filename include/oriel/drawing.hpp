#pragma once

#include <cstdint>

namespace oriel {

enum class Method : std::uint8_t {
  layers,  ///< Marches through every layer of the scene.
  shift,   ///< Two taps of the first layer: the classic fake 3D, and the speed floor.
  search,  ///< Looks through the first layer for the nearest texel that lands on the pixel.
  splat,   ///< Moves the first layer's texels through a z-buffer, and fills gaps from their far side.
};

/// How what the photo never saw is coloured.
enum class Fill : std::uint8_t {
  patches,  ///< Texture from the same surface, carried on.
  smooth,   ///< The surface's colour, blurred outwards.
  learned,  ///< Painted by the LaMa model.
  holes,    ///< Magenta, to show where it is.
};

enum class Backend : std::uint8_t {
  automatic,  ///< A real GPU if there is one and it can take the scene, else the CPU.
  cpu,
  gpu,  ///< Accepts a software driver such as lavapipe.
};

}  // namespace oriel
