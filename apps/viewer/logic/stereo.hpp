#pragma once

#include <cstdint>

#include "oriel/image.hpp"

namespace oriel::viewer {

enum class Stereo : std::uint8_t { off, anaglyph, sequential };

/// Makes `left` the picture for red-cyan glasses. Its red is the left eye's brightness, not that eye's red,
/// so that a blue or green thing is seen by both eyes.
void merge_anaglyph(ImageView<Rgba8> left, ImageView<const Rgba8> right);

/// Whether the eye changes for the next frame of a sequential pair. Shutter glasses change at every refresh,
/// shown or missed, so after one missed refresh the same eye is due again.
[[nodiscard]] bool eye_changes(double elapsed_s, double refresh_s);

}  // namespace oriel::viewer
