#include "prepare/stereo/other_eye.hpp"

namespace oriel {

std::optional<Rgba8> OtherEye::colour_at(vec2 pixel, float point_inverse_depth) const {
  // In pixels of the depth. An outline's colour spreads about this far past it.
  constexpr int fringe_px = 1;
  constexpr float in_front_px = 2.5f;
  const vec2 extent = extent_of(colour.size());
  vec2 place = pixel + offset_px + vec2(shift_px_m * point_inverse_depth, 0);
  if (wraps) place.x = glm::mod(place.x + 0.5f, extent.x) - 0.5f;
  if (glm::clamp(place, vec2(-0.5f), extent - 0.5f) != place) return std::nullopt;

  const vec2 scale = extent_of(inverse_depth.size()) / extent;
  const Point cell((place + 0.5f) * scale);
  const float nearest = point_inverse_depth + in_front_px / std::abs(shift_px_m * scale.x);
  for (int dx = -fringe_px; dx <= fringe_px; ++dx)
    if (at(inverse_depth, clamped(inverse_depth.size(), cell + Point(dx, 0))) > nearest) return std::nullopt;
  return to_texel(gain * bilinear(colour.size(), place, [&](int x, int y) { return rgb(colour(x, y)); }));
}

}  // namespace oriel
