#pragma once

#include <limits>

#include "thicket.hpp"

// A pan of cracked clay, the plane y = 0, with dunes round it.

namespace oriel::sample {

inline constexpr float sky_distance = std::numeric_limits<float>::infinity();

struct Surface {
  vec3 colour;
  vec3 normal;
  float sunlit = 1;  ///< The share of the sun that the land leaves visible.
  float open = 1;    ///< The same for the sky.
};

/// How far the ray goes before it meets the land, or `sky_distance`.
[[nodiscard]] float trace_land(const Ray& ray);

/// The land at a point that `trace_land` found.
[[nodiscard]] Surface land_surface(vec3 point, vec3 to_sun);

}  // namespace oriel::sample
