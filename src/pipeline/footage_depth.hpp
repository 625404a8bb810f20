#pragma once

#include <cstdint>

#include "pipeline/source_options.hpp"

// Inverse depth, in 1/m, for one frame of a video. A photo's map is stretched to its own range, but here
// black and white stand for the same distances in every frame, or the picture would pump.

namespace oriel {

/// From 0 for `range.far_m` to 1 for `range.near_m`.
[[nodiscard]] Image<float> depth_from_shares(ImageView<const float> shares, const DepthRange& range);

/// The arguments are those of a `VideoFrame`.
[[nodiscard]] Image<float> depth_from_levels(ImageView<const std::uint16_t> levels, int white,
                                             const SourceOptions& options);

/// One map for every frame, read as a photo's is.
[[nodiscard]] Result<Image<float>> depth_from_file(const Path& file, const SourceOptions& options);

/// Whether a picture has more colour than compression gives to a grey one.
[[nodiscard]] bool is_colourful(ImageView<const Rgba8> picture);

}  // namespace oriel
