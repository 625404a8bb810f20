#include "prepare/hidden_depth.hpp"

#include <glm/common.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

namespace oriel {
namespace {

/// The far surface at a cliff.
struct FarSurface {
  Point at;  ///< The cliff's near texel.
  float disparity;
  vec2 gradient;
  float near;

  [[nodiscard]] float disparity_at(Point p) const {
    return std::max(0.0f, disparity + glm::dot(gradient, vec2(p - at)));
  }
};

/// Fits a plane to the texels round `centre` that may be on its surface. The less they look like a plane,
/// the flatter the result, since an error in slope grows all the way across the band.
vec2 gradient_round(const Image<float>& disparity, Point centre, float jump, int stride_px) {
  constexpr int radius = 4;
  const float own = at(disparity, centre);
  mat3 normal(0);
  vec3 moments(0);
  float squares = 0;
  for (int j = -radius; j <= radius; ++j) {
    for (int i = -radius; i <= radius; ++i) {
      const Point p = clamped(disparity.size(), centre + Point(i, j) * stride_px);
      const vec3 basis(p - centre, 1);
      const float rise = at(disparity, p) - own;
      if (std::abs(rise) > std::min(jump / 2, cliff_px / 2 + 0.3f * (std::abs(basis.x) + std::abs(basis.y))))
        continue;
      normal += glm::outerProduct(basis, basis);
      moments += basis * rise;
      squares += rise * rise;
    }
  }
  // Keeps the fit solvable where the surface is only a line of texels.
  const auto ridge = static_cast<float>(4 * stride_px * stride_px);
  normal[0][0] += ridge;
  normal[1][1] += ridge;
  const vec3 plane = glm::inverse(normal) * moments;
  const float misfit = std::max(0.0f, squares - glm::dot(plane, moments)) / normal[2][2];
  const float spread = (squares - moments.z * moments.z / normal[2][2]) / normal[2][2];
  const float unexplained = misfit / std::max(spread, 1e-6f);
  return vec2(plane) * (1 - glm::smoothstep(0.05f, 0.3f, unexplained));
}

/// Seeds disagree more the farther they reach, so the averaging widens with the distance from the cliff.
void even_out(const Flood& band, const std::vector<FarSurface>& surfaces, const Image<float>& disparity,
              Image<float>& hidden) {
  for (const float width : {0.35f, 0.12f, 0.0f}) {
    const std::vector evened = parallel_map(band.reached, [&](Point p) {
      const float distance_px = glm::length(vec2(p - surfaces[at(band.seed, p)].at));
      const int stride_px = 1 + static_cast<int>(width * distance_px);
      const float own = at(hidden, p);
      const float tolerance = std::min(cliff_px + 0.15f * distance_px, (at(disparity, p) - own) / 2);
      // Only opposite pairs count, so that a slope is not bent where the band ends.
      vec2 sum(own, 1);
      for (const Point way : axes) {
        const float a = at(hidden, clamped(hidden.size(), p + way * stride_px));
        const float b = at(hidden, clamped(hidden.size(), p - way * stride_px));
        sum += std::max(std::abs(a - own), std::abs(b - own)) < tolerance ? vec2(a + b, 2) : vec2(0);
      }
      return sum.x / sum.y;
    });
    parallel_each(band.reached, [&](const Point& p) { at(hidden, p) = evened[&p - band.reached.data()]; });
  }
}

}  // namespace

Flood continue_far_surfaces(const Image<float>& disparity, const std::vector<Cliff>& cliffs, int pad_px,
                            Image<float>& hidden) {
  const std::vector surfaces = parallel_map(cliffs, [&](const Cliff& cliff) {
    const float near = at(disparity, cliff.at);
    const float far = at(disparity, cliff.across);
    const int stride_px = std::max(2, static_cast<int>((near - far) * 0.15f));
    const vec2 gradient = gradient_round(disparity, cliff.across, near - far, stride_px);
    return FarSurface{.at = cliff.at,
                      .disparity = far + glm::dot(gradient, vec2(cliff.at - cliff.across)),
                      .gradient = gradient,
                      .near = near};
  });

  Flood band = flood(disparity.size(), surfaces, [&](const FarSurface& surface, Point p) {
    const float far = surface.disparity_at(p);
    const float cover = at(disparity, p);
    // A surface that falls away could be followed for ever, so that counts for no more than the cliff does.
    const float lowest = std::max(far, 2 * surface.disparity - surface.near);
    const float reach_px = std::max(surface.near, cover) - lowest + static_cast<float>(pad_px);
    return cover > far + cliff_px / 2 &&
           static_cast<float>(length_squared(p - surface.at)) <= reach_px * reach_px;
  });
  parallel_each(band.reached, [&](Point p) { at(hidden, p) = surfaces[at(band.seed, p)].disparity_at(p); });
  even_out(band, surfaces, disparity, hidden);
  return band;
}

}  // namespace oriel
