#pragma once

#include "prepare/surfaces.hpp"

// A depth map blurs each outline into a ramp. All of this works on the map alone.

namespace oriel {

/// In units of `unit_slope`. A bold move, which slides near against far by a tenth of the picture, stretches
/// a slope of 5 by half. A gentler one than this is never cut.
inline constexpr float gentle_slope = 4;

struct EdgeSurvey {
  /// The usual edge's height over its steepest slope, in texels: 1 if the map is sharp or has no edge.
  float width = 1;
  float spacing = 0;  ///< The mean number of texels from one edge to the next, along rows and columns.

  /// Whether they are wider than the texels' own area makes them.
  [[nodiscard]] bool is_blurred() const { return width > 1.5f; }
  /// Edges that follow each other so closely are noise, or a pattern too fine to move by itself.
  [[nodiscard]] bool is_crowded() const { return spacing < 6; }
};

/// Looks along a few rows and columns. `per_unit` turns the map's values into disparity.
[[nodiscard]] EdgeSurvey survey_edges(ImageView<const float> map, float per_unit);

/// Gives each texel on a ramp the surfaces at its foot and its top, carried on to where it lies. A real slope
/// is no ramp: it is gentle, or much longer than the usual edge.
[[nodiscard]] Surfaces split_ramps(const Image<float>& disparity, const EdgeSurvey& edges);

}  // namespace oriel
