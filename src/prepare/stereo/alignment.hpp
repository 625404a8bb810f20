#pragma once

#include <vector>

#include "prepare/stereo/tie_points.hpp"

namespace oriel {

/// In widths of the picture.
[[nodiscard]] inline vec2 from_centre(vec2 pixel, Size size) {
  const vec2 extent(size.width, size.height);
  return (pixel - (extent - 1.0f) / 2.0f) * (1 / extent.x);
}

/// How the right eye's picture differs from that of a twin of the left camera, level with it and parallel.
/// Lengths are in widths of the picture, from its centre, so one alignment serves any size.
struct EyeAlignment {
  vec2 shift{0};  ///< Right and down. Sideways it is the convergence.
  float roll = 0;
  float zoom = 0;      ///< Past 1.
  float keystone = 0;  ///< Of cameras that are turned inwards.
  vec3 gain{1};        ///< Brings its colours to the left eye's.

  /// The pixel of the real picture that shows what the twin has at `pixel`.
  [[nodiscard]] vec2 source_of(vec2 pixel, Size size) const {
    const vec2 p = from_centre(pixel, size) + vec2(shift.x, 0);
    return pixel + extent_of(size).x * (shift + (zoom + keystone * p.x) * p + roll * perpendicular(p));
  }
};

/// Fits all but the convergence, which ties cannot tell from distance, and drops the ties that disagree. The
/// eyes of a panorama can differ only in height and colour.
[[nodiscard]] EyeAlignment fit_alignment(const EyePair& eyes, std::vector<TiePoint>& ties, bool is_panorama);

/// Stitching leaves each part of a panorama a fraction of a pixel too high or low for one eye, which along a
/// level edge reads as many pixels of disparity. This moves each part of the right eye as the ties near it
/// say.
[[nodiscard]] Image<Rgba8> with_heights_matched(ImageView<const Rgba8> right,
                                                const std::vector<TiePoint>& ties);

/// The twin's picture. Past the real one's sides it repeats them, or if it `wraps` goes round.
[[nodiscard]] Image<Rgba8> aligned(ImageView<const Rgba8> right, const EyeAlignment& alignment,
                                   bool wraps = false);

}  // namespace oriel
