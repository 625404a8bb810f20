#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "view/camera.hpp"

// A scene made of soft, coloured ellipsoids (Kerbl et al. 2023, "3D Gaussian Splatting for Real-Time Radiance
// Field Rendering"). It keeps its file's axes, so that its harmonics never need turning.

namespace oriel {

struct Gaussian {
  vec3 centre{0};
  float opacity = 1;
  mat3 axes{0};    ///< Each column is one standard deviation long.
  vec3 colour{1};  ///< In sRGB levels from 0 to 1, which is how such scenes are trained and blended.
};

/// Harmonics are kept in 16 bits, which reach from -8 to 8.
inline constexpr float harmonic_step = 1.0f / 4096;
inline constexpr int max_harmonic_terms = 15;

/// The camera of the photo that a scene was made from. It stands at the origin.
struct GaussianPhoto {
  Size size;
  float focal_px = 0;
};

/// Every number is finite.
struct Gaussians {
  std::vector<Gaussian> items;
  int harmonic_terms = 0;               ///< Those after the constant one: 0, 3, 8 or 15.
  std::vector<std::int16_t> harmonics;  ///< By item, then term, then channel.
  mat3 upright{1};                      ///< Turns the file's axes into Oriel's.
  bool antialiased = false;             ///< Trained to grow fainter as it is widened to a pixel.
  std::optional<GaussianPhoto> photo;
};

/// The corners of a box.
struct GaussianBounds {
  vec3 least{0};
  vec3 most{0};
};

/// Round the centres after `turn`, without those that lie far from the rest. Requires at least one.
[[nodiscard]] GaussianBounds bounds_without_strays(const std::vector<Gaussian>& items, const mat3& turn);

}  // namespace oriel
