#pragma once

#include "prepare/sheet.hpp"

namespace oriel {

/// A lone texel halfway up a cliff, as anti-aliasing leaves, joins the side that is closer in colour.
void settle_in_betweens(Image<float>& disparity, ImageView<const Rgba8> colour);

/// Takes noise and terraces out of each surface. Cliffs and slopes stay as they are.
void smooth_within_surfaces(Image<float>& disparity);

}  // namespace oriel
