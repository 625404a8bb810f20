#pragma once

#include "prepare/stereo/eyes.hpp"

// What to put where an eye's disparity is unknown, which is NaN.

namespace oriel {

/// Neighbours that differ by no more than this are one surface.
inline constexpr float same_surface_px = 1;

/// Calls `visit(begin, end)` for each run of unknown pixels in a row.
template <class Visit>
void each_gap(const float* row, int width, const Visit& visit) {
  for (int begin = 0; begin < width; ++begin) {
    if (!std::isnan(row[begin])) continue;
    int end = begin;
    while (end < width && std::isnan(row[end])) ++end;
    visit(begin, end);
    begin = end;
  }
}

[[nodiscard]] vec3 mean_colour(const Rgba8* row, int begin, int end);

/// A thing's plain rim often has no match. This carries the near side of each gap a short way into it, for as
/// far as the gap has its colour, and never over what the other eye cannot have seen.
void grow_near_sides(Image<float>& disparity, ImageView<const Rgba8> colour, Eye eye);

/// Gives each unknown pixel the disparity of the far side of its gap, since what only one eye sees lies
/// behind what hides it from the other. Requires a known pixel.
void fill_from_far_side(Image<float>& disparity, const Mask& blank);

/// Moves each step in disparity onto the picture's edge, by a median that is weighted by likeness in colour.
void fit_steps_to_edges(Image<float>& disparity, ImageView<const Rgba8> colour, const Mask& measured);

}  // namespace oriel
