#pragma once

#include "prepare/surfaces.hpp"

namespace oriel {

/// Closes the steps that would tear where there is no outline. The texels along an outline each took their
/// two surfaces from elsewhere, and come to agree on them. A step that may be noise becomes a slope about as
/// wide as the map's blur, unless the photo has an edge there too.
void heal_steps(Surfaces& surfaces, const Image<Rgba8>& colour, const DepthNoise& noise, float blur_px);

}  // namespace oriel
