#pragma once

#include "prepare/sheet.hpp"

// What the steps of stereo matching share. Disparity here is in pixels: how far to the left of its place in
// the left eye's picture a point lies in the right eye's. It grows as the point comes nearer.

namespace oriel {

/// Two pictures of one size. Someone else owns the pixels.
struct EyePair {
  ImageView<const Rgba8> left;
  ImageView<const Rgba8> right;
};

/// The value is the direction along a row in which the other eye sees a point of positive disparity.
enum class Eye : std::int8_t { left = -1, right = 1 };

[[nodiscard]] inline float towards_other(Eye eye) { return eye == Eye::left ? -1 : 1; }

/// The closest whole number.
[[nodiscard]] inline int rounded(float value) { return static_cast<int>(value + std::copysign(0.5f, value)); }

[[nodiscard]] inline int colour_distance(Rgba8 a, Rgba8 b) {
  return std::abs(a.r - b.r) + std::abs(a.g - b.g) + std::abs(a.b - b.b);
}

/// In levels, from 0 to 255.
[[nodiscard]] Image<float> brightness_of(ImageView<const Rgba8> picture);

/// The same shape with at most `area_px` pixels.
[[nodiscard]] Size with_area_at_most(Size size, double area_px);

/// Filtered down to `size`, which must not be larger.
[[nodiscard]] Image<Rgba8> filtered_down(ImageView<const Rgba8> picture, Size size);

/// The mean over a square of the given radius, repeating the border.
[[nodiscard]] Image<float> box_mean(const Image<float>& values, int radius_px);

}  // namespace oriel
