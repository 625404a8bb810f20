#pragma once

#include <cstdint>
#include <optional>

#include "oriel/formats.hpp"
#include "view/camera.hpp"

// A panorama was taken from the origin. Its centre column looks along -z, longitude grows towards +x and
// latitude towards +y. Distance is radial. Angles are pairs of longitude and latitude, in radians.

namespace oriel {

[[nodiscard]] vec3 direction_of(vec2 angles);
/// The direction need not have unit length.
[[nodiscard]] vec2 angles_of(vec3 direction);

/// The part of the sphere that an equirectangular picture covers, from edge to edge.
struct SpherePart {
  float west_deg = -180;
  float north_deg = 90;
  float width_deg = 360;
  float height_deg = 180;

  [[nodiscard]] bool wraps() const { return width_deg >= 360; }
  [[nodiscard]] bool whole() const { return wraps() && height_deg >= 180; }
  bool operator==(const SpherePart&) const = default;
};

inline constexpr SpherePart front_hemisphere{.west_deg = -90, .width_deg = 180};

/// An equirectangular picture's pixels on the sphere. Their centres are at whole numbers, and y runs down.
struct SphereGrid {
  vec2 centre_px;
  vec2 centre_angles;
  vec2 px_per_rad;  ///< Negative in y.

  [[nodiscard]] vec2 angles_at(vec2 pixel) const { return centre_angles + (pixel - centre_px) / px_per_rad; }
  /// Within half a turn of the picture's centre, so outside the picture only where that covers nothing.
  [[nodiscard]] vec2 pixel_at(vec2 angles) const;
};

[[nodiscard]] SphereGrid grid_of(Size size, const SpherePart& part = {});

struct Ray {
  vec3 origin_m;
  vec3 direction;  ///< Of unit length.
};

[[nodiscard]] Ray ray_through(const Camera& view, Size frame, vec2 pixel);

/// The inverse of `ray_through`, for the point along a unit `direction` from the origin at an inverse
/// distance in 1/m: its pixel, and its inverse distance from that ray's origin. Nothing if it is behind a
/// perspective view.
[[nodiscard]] std::optional<vec3> project(const Camera& view, Size frame, vec3 direction,
                                          float inverse_depth);

}  // namespace oriel
