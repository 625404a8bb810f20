#pragma once

#include "source/panorama/panorama_layers.hpp"
#include "source/video/video_player.hpp"

// Renderers that take each new frame of a player. It must not be moved on once they are gone.

namespace oriel {

/// As `make_still_layers`. Its depth is drawn less `zero`.
[[nodiscard]] Result<PhotoLayers> make_video_layers(VideoPlayer& player, float zero, const Coverage& coverage,
                                                    const LayerOptions& options, const Context& context);

/// As `load_panorama`.
[[nodiscard]] Result<DrawSphere> load_video_sphere(VideoPlayer& player, const Picture& picture, int eye,
                                                   float px_per_rad, const LayerOptions& options,
                                                   const Context& context);

}  // namespace oriel
