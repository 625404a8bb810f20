#pragma once

#include "source/photo/photo.hpp"

namespace oriel {

/// Seen by a camera near the place where the photo was taken. A video gives the range that all its frames
/// share.
[[nodiscard]] std::unique_ptr<Drawable> photo_drawable(PhotoLayers layers,
                                                       std::optional<InverseDepthRange> depth);

/// Behind the glass; view/window_photo.hpp says where. An `eased` eye slows to a stop past the parallax
/// budget. `draw_eyes` may be empty.
[[nodiscard]] std::unique_ptr<Drawable> photo_drawable(PhotoLayers layers, const PhotoInWindow& placed,
                                                       bool eased, const Image<float>& relief,
                                                       DrawEyes draw_eyes);

}  // namespace oriel
