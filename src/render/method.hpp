#pragma once

#include "oriel/drawing.hpp"

namespace oriel {

struct RenderOptions {
  Method method = Method::layers;
  bool show_holes = false;  ///< For `search` and `splat`, which find their holes as they draw.
};

}  // namespace oriel
