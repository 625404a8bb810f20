#pragma once

#include "oriel/image.hpp"
#include "oriel/visibility.hpp"

namespace oriel {

/// What the lens and the film do to a frame. As constructed, nothing.
struct Effects {
  float defocus = 0;         ///< The widest blur's radius, in % of the long side; up to 5.
  float sharp_at_m = 0;      ///< What `defocus` leaves sharp. 0 stands for the focus plane. May be infinite.
  float motion_blur = 0;     ///< How many frames the shutter stays open; up to 16.
  float fog = 0;             ///< How much of the farthest thing it hides; up to 1.
  float vignette = 0;        ///< Up to 1.
  float distortion = 0;      ///< Barrel up to 1, or pincushion down to -0.3.
  float fringes = 0;         ///< How far the colours part in the corners, in % of the radius; up to 2.
  float exposure_stops = 0;  ///< From -8 to 8.
  float contrast = 1;        ///< From 0.2 to 3.
  float saturation = 1;      ///< Up to 3.
  float warmth = 0;          ///< From -1, blue, to 1, amber.

  Rgba8 fog_colour{.r = 200, .g = 208, .b = 216, .a = 255};
  int supersample = 1;  ///< Samples along each side of a pixel; up to 4.

  [[nodiscard]] bool needs_depth() const { return defocus > 0 || fog > 0; }
  /// Whether a frame that is drawn once would come out any different.
  [[nodiscard]] ORIEL_API bool changes_a_still() const;
  bool operator==(const Effects&) const = default;
};

}  // namespace oriel
