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

  [[nodiscard]] float disparity_at(Point p) const { return std::max(0.0f, disparity + glm::dot(gradient, vec2(p - at))); }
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
      if (std::abs(rise) > std::min(jump / 2, cliff_px / 2 + 0.3f * (std::abs(basis.x) + std::abs(basis.y)))) continue;
      normal += glm::outerProduct(basis, basis);
      moments += basis * rise;
      squares += rise * rise;
    }
  }
  const auto ridge = static_cast<float>(4 * stride_px * stride_px);
  normal[0][0] += ridge;
  normal[1][1] += ridge;
  const vec3 plane = glm::inverse(normal) * moments;
  const float misfit = std::max(0.0f, squares - glm::dot(plane, moments)) / normal[2][2];
  const float spread = (squares - moments.z * moments.z / normal[2][2]) / normal[2][2];
  const float unexplained = misfit / std::max(spread, 1e-6f);
  return TUNE(GRAD, 1) * vec2(plane) * (1 - glm::smoothstep(TUNE(UX0, 0.05), TUNE(UX1, 0.3), unexplained));
}

/// Seeds disagree more the farther they reach, so the averaging widens with the distance from the cliff.
void even_out(const Flood& band, const std::vector<FarSurface>& surfaces, const Image<float>& disparity,
              Image<float>& hidden) {
  std::vector<float> evened(band.reached.size());
  for (const float width : {0.35f, 0.12f, 0.0f}) {
    parallel_each(band.reached, [&](const Point& p) {
      const float distance_px = glm::length(vec2(p - surfaces[at(band.seed, p)].at));
      const int stride_px = 1 + static_cast<int>(width * distance_px);
      const float own = at(hidden, p);
      const float tolerance = std::min(cliff_px + TUNE(HEV, 0.15) * distance_px, (at(disparity, p) - own) / 2);
      // Only opposite pairs count, so that a slope is not bent where the band ends.
      vec2 sum(own, 1);
      for (const Point way : {Point(1, 0), Point(0, 1), Point(1, 1), Point(1, -1)}) {
        const float a = at(hidden, clamped(hidden.size(), p + way * stride_px));
        const float b = at(hidden, clamped(hidden.size(), p - way * stride_px));
        sum += std::max(std::abs(a - own), std::abs(b - own)) < tolerance ? vec2(a + b, 2) : vec2(0);
      }
      evened[&p - band.reached.data()] = sum.x / sum.y;
    });
    parallel_each(band.reached, [&](const Point& p) { at(hidden, p) = evened[&p - band.reached.data()]; });
  }
}

}  // namespace

static std::vector<Cliff> steps_of(const Sheet& sheet) {
  const Size size = sheet.size();
  const Image<float>& disparity = sheet.disparity;
  return collect_rows<Cliff>(size.height, [&](int y, std::vector<Cliff>& found) {
    for (int x = 0; x < size.width; ++x) {
      const Point p(x, y);
      if (sheet.colour(x, y).a == 0) continue;
      for (const Point way : {Point(1, 0), Point(0, 1)}) {
        const Point q = clamped(size, p + way);
        const float step = at(disparity, p) - at(disparity, q);
        if (std::abs(step) <= cliff_px || at(sheet.colour, q).a == 0) continue;
        // A surface that is as steep before and after is a slope, however steep.
        const float sign = step > 0 ? 1 : -1;
        const float before = sign * (at(disparity, clamped(size, p - way)) - at(disparity, p));
        const float after = sign * (at(disparity, q) - at(disparity, clamped(size, q + way)));
        if (std::min(before, after) > std::abs(step) / 2) continue;
        found.push_back(step > 0 ? Cliff{.at = p, .across = q} : Cliff{.at = q, .across = p});
      }
    }
  });
}

std::vector<Cliff> find_cliffs(const Sheet& sheet, float least_jump_px) {
  std::vector<Cliff> cliffs = steps_of(sheet);
  // A low step is kept only as the tail of a high one.
  Mask low(sheet.size(), 0);
  std::vector<Point> kept;
  for (const Cliff& cliff : cliffs) {
    at(low, cliff.at) = 1;
    if (at(sheet.disparity, cliff.at) - at(sheet.disparity, cliff.across) > least_jump_px) kept.push_back(cliff.at);
  }
  for (const Point p : kept) at(low, p) = 0;
  std::size_t next = 0;
  for (int ring = 0; ring < static_cast<int>(TUNE(TAIL, 8)); ++ring) {
    for (const std::size_t end = kept.size(); next < end; ++next) {
      for (const Point way : eight_ways) {
        const Point q = clamped(sheet.size(), kept[next] + way);
        if (std::exchange(at(low, q), 0) != 0) kept.push_back(q);
      }
    }
  }
  std::erase_if(cliffs, [&](const Cliff& cliff) { return at(low, cliff.at) != 0; });
  return cliffs;
}

Flood continue_far_surfaces(const Image<float>& disparity, const std::vector<Cliff>& cliffs, int pad_px,
                            Image<float>& hidden) {
  std::vector<FarSurface> surfaces(cliffs.size());
  parallel_each(cliffs, [&](const Cliff& cliff) {
    const float near = at(disparity, cliff.at);
    const float far = at(disparity, cliff.across);
    const int stride_px = std::max(2, static_cast<int>((near - far) * TUNE(GSTR, 0.15)));
    const vec2 gradient = gradient_round(disparity, cliff.across, near - far, stride_px);
    surfaces[&cliff - cliffs.data()] = {.at = cliff.at,
                                        .disparity = far + glm::dot(gradient, vec2(cliff.at - cliff.across)),
                                        .gradient = gradient,
                                        .near = near};
  });
  lap("planes");

  Flood band = flood(disparity.size(), surfaces, [&](const FarSurface& surface, Point p) {
    const float far = surface.disparity_at(p);
    const float cover = at(disparity, p);
    const float reach_px = std::max(surface.near, cover) - std::max(far, surface.disparity * 2 - surface.near) +
                           static_cast<float>(pad_px);
    return cover > far + cliff_px / 2 && static_cast<float>(length_squared(p - surface.at)) <= reach_px * reach_px;
  });
  lap("band flood");
  parallel_each(band.reached, [&](Point p) { at(hidden, p) = surfaces[at(band.seed, p)].disparity_at(p); });
  even_out(band, surfaces, disparity, hidden);
  lap("band even");
  return band;
}

}  // namespace oriel
