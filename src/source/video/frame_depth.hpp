#pragma once

#include <optional>

#include "io/depth/false_colour.hpp"
#include "io/depth/inverse_depth.hpp"
#include "io/video/video_reader.hpp"

// Inverse depth, in 1/m, for one frame of a video. A photo's map is stretched to its own range, but here
// black and white stand for the same distances in every frame, or the picture would pump.

namespace oriel {

/// The numbers in `area` of a frame: its colours decoded by `painted`, or without that its levels.
[[nodiscard]] DepthMap stored_depth(const VideoFrame& frame, Rect area,
                                    const std::optional<FalseColour>& painted);

/// `map.white` is `range.near_m`, or for a relative distance `range.far_m`.
[[nodiscard]] Image<float> with_fixed_range(DepthMap map, const DepthRange& range);

/// Whether the values differ by no more than compression makes them.
[[nodiscard]] bool is_flat(const DepthMap& map);

/// Whether a frame is Record3D's, with its depth as hues on the left.
[[nodiscard]] bool has_hues_on_the_left(ImageView<const Rgba8> frame);

}  // namespace oriel
