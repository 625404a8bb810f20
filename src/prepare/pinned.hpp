#pragma once

#include "oriel/overlay.hpp"
#include "prepare/region.hpp"

// Lifting a caption or a logo out of a photo.

namespace oriel {

struct Lifted {
  Overlay overlay;  ///< On a frame that is the photo.
  Mask hole;        ///< What it leaves, over the whole of `colour`.
};

/// Nothing if no texel is lifted.
[[nodiscard]] std::optional<Lifted> lift_out(const Repair& repair, ImageView<const Rgba8> colour,
                                             const MarkedArea& area);

/// Paints over a hole in `colour`, which is the part `crop` of the photo at the size `scaled`.
void paint_over(Image<Rgba8>& colour, const Mask& hole, Size scaled, Rect crop);

}  // namespace oriel
