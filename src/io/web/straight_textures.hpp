#pragma once

#include "scene/model.hpp"

namespace oriel {

/// For a mesh whose texture is projected onto it from the origin, along -z. A viewer spreads a texture evenly
/// over a triangle, which bends the picture on one that runs into the distance. This halves edges until that
/// cannot be seen, with no cracks, and keeps the triangles' order.
void straighten_texture(Mesh& mesh, Size texture);

}  // namespace oriel
