#pragma once

#include "pipeline/footage.hpp"
#include "pipeline/photo_layers.hpp"

// To the code that places a camera a video looks like one picture, whose layers change as it is played.

namespace oriel {

/// The first frame's depth, with both ends of the footage's span all round its border, so that a crop that
/// hides its borders hides every frame's. The footage must have been started, and must stay where it is.
[[nodiscard]] Source stand_in_for(Footage& footage);

/// As make_photo_layers, for a stand-in. The footage must not be played once they are gone.
[[nodiscard]] Result<PhotoLayers> make_footage_layers(const Source& stand_in, const Coverage& coverage,
                                                      const RenderOptions& options, Backend backend);

}  // namespace oriel
