#pragma once

#include "oriel/image.hpp"

namespace oriel {

/// Inverse depth at the size of `colour`, with each blurred edge made a cliff on the picture's own outline.
/// It has no matte and finds no hair, and so is quick enough for every frame of a video.
[[nodiscard]] Image<float> snapped_depth(ImageView<const Rgba8> colour, ImageView<const float> inverse_depth,
                                         Rect depth_area);

}  // namespace oriel
