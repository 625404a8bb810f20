#pragma once

#include "source/video/video_player.hpp"

namespace oriel {

/// Finds how a stereo video's eyes lie, from the first of its early frames that tells. If none does, its
/// depth is left to be estimated.
[[nodiscard]] Result<> survey_eyes(const std::shared_ptr<RgbdVideo>& video, const Monitor& monitor);

/// In 1/m, for a frame that holds both eyes.
[[nodiscard]] Image<float> measure_frame(const RgbdVideo& video, ImageView<const Rgba8> both);

}  // namespace oriel
