#pragma once

#include "prepare/surfaces.hpp"

namespace oriel {

/// Blur takes from the height of a rail or a pole in the depth map, and unevenly, so that it would lag and
/// wobble. It leaves the area under the map's cross-section as it was, and the matte has the true width:
/// their ratio is the height. That is then made straight along the thing. `given` is the map, and `nearest`
/// its greatest value.
void restore_thin_things(Surfaces& matte, const Image<float>& given, const Image<float>& settled,
                         float blur_px, float nearest);

}  // namespace oriel
