#pragma once

#include "source/photo/photo.hpp"

namespace oriel {

/// Seen by a camera near the place where the photo was taken. A video gives the range that all its frames
/// share.
[[nodiscard]] std::unique_ptr<Drawable> photo_drawable(PhotoLayers layers,
                                                       std::optional<InverseDepthRange> depth);

/// How much of a view is taken from the right eye of a pair, which stood at `right_x_m`: all of it there and
/// beyond, and none near the left.
[[nodiscard]] float right_eyes_share(const View& view, float right_x_m);

/// A stereo photo. Between its eyes both are drawn and mixed, which halves their noise and their faults.
[[nodiscard]] std::unique_ptr<Drawable> pair_drawable(PhotoLayers left, PhotoLayers right, float right_x_m,
                                                      RenderContext context);

/// Behind the glass; view/window_photo.hpp says where. An `eased` eye slows to a stop past the parallax
/// budget. `draw_eyes` may be empty.
[[nodiscard]] std::unique_ptr<Drawable> photo_drawable(PhotoLayers layers, const PhotoInWindow& placed,
                                                       bool eased, const Image<float>& relief,
                                                       DrawEyes draw_eyes);

}  // namespace oriel
