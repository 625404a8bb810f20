#pragma once

#include "oriel/result.hpp"
#include "scene/layered_image.hpp"
#include "scene/panorama.hpp"
#include "view/shot.hpp"

// Pictures copied as they are into a scene of one layer and no tiles. The scene's memory is used again if
// it has the right size. Both fail with Errc::too_large.

namespace oriel {

/// The texels on each side of the picture, which keep the filters inside the scene.
inline constexpr int flat_border_px = 2 * guard_px;

/// The border carries on round the sphere if the picture wraps, and is black where the picture ends.
[[nodiscard]] Result<> flatten(const Panorama& panorama, LayeredImage& scene);

/// The part that `coverage` names of a whole picture of the size `coverage.scaled`, over which
/// `inverse_depth` is stretched. The margins and the border repeat the picture's edge. `deep` is as in a
/// Panorama.
[[nodiscard]] Result<> flatten(ImageView<const Rgba8> colour, ImageView<const float> inverse_depth,
                               const Coverage& coverage, LayeredImage& scene, const DeepView& deep = {});

}  // namespace oriel
