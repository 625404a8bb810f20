#pragma once

#include "prepare/prepare.hpp"

namespace oriel {

/// The photo's inverse depth at the size of its colour. Enlarging interpolates; reducing picks, so that no
/// value is made up between two surfaces.
[[nodiscard]] Image<float> resampled_depth(const PhotoPart& photo);

}  // namespace oriel
