#pragma once

#include "prepare/prepare.hpp"

// Preparation decides everything on a picture's top eight bits. These carry the rest of them, and its alpha,
// into the layers afterwards.

namespace oriel {

/// `scene` was prepared from `photo`, whose colour is `deep` narrowed. What the photo shows gets its own low
/// bits back, and what was made up gets those that leave no steps in it.
void deepen(LayeredImage& scene, const PhotoPart& photo, const DeepView& deep);

/// The photo's depth, with that of its opaque parts carried on over the rest. Its alpha is a better outline
/// than any that could be found, so the depth should have no edge there.
[[nodiscard]] Image<float> cut_out_depth(const PhotoPart& photo);

/// Makes a deep scene as transparent as the photo's alpha says.
void cut_out(LayeredImage& scene, const PhotoPart& photo, const DeepView& deep);

}  // namespace oriel
