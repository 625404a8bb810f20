#include "prepare/hidden_depth.hpp"

#include <glm/common.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include "prepare/flood.hpp"
#include "prepare/junctions.hpp"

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
  const float steepest = 3 * unit_slope(disparity.size());
  mat3 normal(0);
  vec3 moments(0);
  float squares = 0;
  for (int j = -radius; j <= radius; ++j) {
    for (int i = -radius; i <= radius; ++i) {
      const Point p = clamped(disparity.size(), centre + Point(i, j) * stride_px);
      const vec3 basis(p - centre, 1);
      const float rise = at(disparity, p) - own;
      if (std::abs(rise) >
          std::min(jump / 2, least_cliff / 2 + steepest * (std::abs(basis.x) + std::abs(basis.y))))
        continue;
      normal += glm::outerProduct(basis, basis);
      moments += basis * rise;
      squares += rise * rise;
    }
  }
  // Keeps the fit solvable where the surface is only a line of texels.
  const auto ridge = static_cast<float>(stride_px * stride_px);
  normal[0][0] += ridge;
  normal[1][1] += ridge;
  const vec3 plane = glm::inverse(normal) * moments;
  const float misfit = std::max(0.0f, squares - glm::dot(plane, moments)) / normal[2][2];
  const float spread = (squares - moments.z * moments.z / normal[2][2]) / normal[2][2];
  const float unexplained = misfit / std::max(spread, 1e-6f);
  return vec2(plane) * (1 - glm::smoothstep(0.05f, 0.3f, unexplained));
}

/// Where three surfaces meet, a few texels lie between the two far ones, and would grow into a scrap that
/// floats behind the near one. For such a texel this gives one nearby that is on a real surface.
Point on_a_surface(const Image<float>& disparity, const Cliff& cliff) {
  const Size size = disparity.size();
  const int radius_px = std::max(3, static_cast<int>(side_of(size) / 125));
  const float far = at(disparity, cliff.across);
  const float middle = (far + at(disparity, cliff.at)) / 2;
  const float tolerance = least_cliff + 3 * unit_slope(size) * static_cast<float>(radius_px);
  Point best = cliff.across;
  float least = middle - far;
  int like = 0;
  for (const Point way : eight_ways) {
    const Point q = clamped(size, cliff.across + radius_px * way);
    const float apart = std::abs(at(disparity, q) - far);
    like += apart < tolerance ? 1 : 0;
    if (apart >= tolerance && apart < least) {
      least = apart;
      best = q;
    }
  }
  return like >= 2 ? cliff.across : best;
}

/// The surface at `across`, carried on to `from`, for a cliff up to `near`.
FarSurface surface_at(const Image<float>& disparity, Point across, Point from, float near) {
  const float far = at(disparity, across);
  const float jump = std::abs(near - far);
  const int stride_px =
      std::max(3, static_cast<int>(std::min(jump, full_disparity) * 0.02f / unit_slope(disparity.size())));
  const vec2 gradient = gradient_round(disparity, across, jump, stride_px);
  return {.at = from,
          .disparity = far + glm::dot(gradient, vec2(from - across)),
          .gradient = gradient,
          .near = near};
}

/// Two hidden surfaces meet halfway between their seeds, so an outline that goes behind something at a slant
/// would turn square to it. This carries it straight on, by giving each side the texels that are closest to
/// that line.
void carry_on(const Junction& junction, const Image<float>& disparity, std::vector<FarSurface>& surfaces,
              Flood& band) {
  const Size size = disparity.size();
  const Point start = texel_near(size, junction.at);
  const Cliff& cliff = junction.cliff;
  const std::array sides{surface_at(disparity, cliff.across, start, at(disparity, cliff.at)),
                         surface_at(disparity, cliff.at, start, at(disparity, cliff.across))};
  const auto is_hidden = [&](Point p, const FarSurface& side) {
    return inside(size, p) && at(band.seed, p) != Flood::none &&
           at(disparity, p) > side.disparity_at(p) + least_cliff;
  };
  const auto on_line = [&](float ahead_px) {
    return Point(glm::round(junction.at + ahead_px * junction.ahead));
  };
  // The line wins a texel from a seed that is up to this many times closer.
  constexpr float line_preference = 1.5f;
  const float lead_in_px = std::max(8.0f, side_of(size) / 60);
  float length_px = lead_in_px;
  while (is_hidden(on_line(length_px), sides[1])) ++length_px;
  if (length_px == lead_in_px) return;
  // Where it comes out again, the rest belongs to the junction on that side.
  if (inside(size, on_line(length_px)) &&
      at(disparity, on_line(length_px)) <= sides[1].disparity_at(on_line(length_px)) + least_cliff)
    length_px *= 0.6f;

  const auto first = static_cast<std::int32_t>(surfaces.size());
  surfaces.append_range(sides);
  const auto radius = static_cast<int>(length_px);
  for (int y = std::max(0, start.y - radius); y <= std::min(size.height - 1, start.y + radius); ++y) {
    for (Point p(std::max(0, start.x - radius), y); p.x <= std::min(size.width - 1, start.x + radius);
         ++p.x) {
      const float ahead_px = glm::dot(vec2(p) - junction.at, junction.ahead);
      const float aside_px = glm::dot(vec2(p) - junction.at, junction.to_near);
      const int side = aside_px > 0 ? 1 : 0;
      if (ahead_px < 0 || ahead_px > length_px || !is_hidden(p, sides[side])) continue;
      const FarSurface& own = surfaces[at(band.seed, p)];
      const float other = sides[1 - side].disparity_at(p);
      if (std::abs(own.disparity_at(p) - other) < std::abs(sides[side].disparity_at(p) - other) / 2 &&
          std::abs(aside_px) < line_preference * glm::length(vec2(p - own.at)))
        at(band.seed, p) = first + side;
    }
  }
}

/// Seeds disagree more the farther they reach, so the averaging widens with the distance from the cliff.
void even_out(const Flood& band, const std::vector<FarSurface>& surfaces, const Image<float>& disparity,
              Image<float>& hidden) {
  for (const float width : {0.35f, 0.12f, 0.0f}) {
    const std::vector evened = parallel_map(band.reached, [&](Point p) {
      const float distance_px = glm::length(vec2(p - surfaces[at(band.seed, p)].at));
      const int stride_px = 1 + static_cast<int>(width * distance_px);
      const float own = at(hidden, p);
      const float tolerance =
          std::min(least_cliff + unit_slope(hidden.size()) * distance_px, (at(disparity, p) - own) / 2);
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

std::vector<Point> continue_far_surfaces(const Image<float>& disparity, const std::vector<Cliff>& cliffs,
                                         const Reach& reach, Image<float>& hidden) {
  std::vector surfaces = parallel_map(cliffs, [&](const Cliff& cliff) {
    return surface_at(disparity, on_a_surface(disparity, cliff), cliff.at, at(disparity, cliff.at));
  });

  const auto is_covered = [&](const FarSurface& surface, Point p) {
    const float far = surface.disparity_at(p);
    const float cover = at(disparity, p);
    // A surface that falls away could be followed for ever, so that counts for no more than the cliff does.
    const float lowest = std::max(far, 2 * surface.disparity - surface.near);
    const float reach_px = (std::max(surface.near, cover) - lowest) * reach.px_per_disparity + reach.pad_px;
    return cover > far + least_cliff / 2 &&
           static_cast<float>(length_squared(p - surface.at)) <= reach_px * reach_px;
  };
  Flood band;
  std::vector<Junction> junctions;
  parallel_both([&] { band = flood(disparity.size(), surfaces, is_covered); },
                [&] { junctions = find_junctions(disparity, cliffs); });
  for (const Junction& junction : junctions) carry_on(junction, disparity, surfaces, band);
  parallel_each(band.reached, [&](Point p) { at(hidden, p) = surfaces[at(band.seed, p)].disparity_at(p); });
  even_out(band, surfaces, disparity, hidden);
  return std::move(band.reached);
}

}  // namespace oriel
