#pragma once

#include "view/sphere.hpp"

// A plane that stands before a camera at rest, and how any other camera sees it.

namespace oriel {

/// What the inverse depth of a drawn pixel is the inverse of.
enum class DepthMeasure : std::uint8_t {
  along_photo,  ///< The distance from the origin along -z.
  from_centre,  ///< The distance from the origin.
  along_view,   ///< The distance from the eye along its axis.
};

struct FacingPlane {
  Camera rest;  ///< Perspective, and with an `aspect`. Its eye is the origin unless depth is `along_view`.
  DepthMeasure measure = DepthMeasure::along_photo;
  float inverse_distance = 0;  ///< From that eye. 0 is infinitely far.
};

class PlaneInView {
 public:
  PlaneInView(const FacingPlane& plane, const Camera& camera, Size frame);

  /// Where the resting camera sees the point of the plane that a pixel shows, in shares of its frame, and
  /// that point's inverse depth. Nothing if the pixel looks away from the plane.
  [[nodiscard]] std::optional<vec3> at(vec2 pixel) const;

 private:
  FacingPlane plane_;
  Camera camera_;
  Size frame_;
  mat3 turn_;
  mat3 rest_turn_;
  vec2 half_;
  vec2 rest_half_;
  vec3 normal_;  ///< Away from the resting eye.
};

}  // namespace oriel
