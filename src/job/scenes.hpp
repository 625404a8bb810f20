#pragma once

#include "oriel/photo.hpp"
#include "source/photo/photo.hpp"

namespace oriel {

/// Checks the caller's map and options, and gives what `Source::inverse_depth` promises.
[[nodiscard]] Result<Image<float>> inverse_depth_of(ImageView<const float> depth,
                                                    const PhotoOptions& options);

/// Checks and copies the caller's pixels.
[[nodiscard]] Result<PhotoData> photo_data_of(ImageView<const Rgba8> colour, ImageView<const float> depth,
                                              const PhotoOptions& options);

}  // namespace oriel
