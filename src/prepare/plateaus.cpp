#include "prepare/plateaus.hpp"

#include <optional>

#include "prepare/ramps.hpp"

namespace oriel {
namespace {

/// A ledge of this many texels is a thin thing, or a gap between two things.
constexpr int least_ledge_texels = 16;
constexpr float ledge_step = 2.5f;  ///< The most that they differ from one to the next.
/// How far from a texel its ramp may end, and how far a lone loose end is carried on, in texels.
constexpr int ramp_texels = 3;
constexpr int short_reach = 4;
/// In a tangle it is carried on for up to this share of the picture's side.
constexpr float long_reach = 0.07f;
/// A tangle has loose ends of high ramps on this share of its texels.
constexpr float tangle_share = 0.1f;
constexpr float high_ramp = 25;

/// A ramp is carried on only if it then has this height. Among low ones, a loose end is often a real surface.
constexpr float least_jump_in_tangle = 10;
constexpr float least_jump_alone = 40;

enum class Shape : std::uint8_t { ramp, ledge, plane };

Shape shape_at(const Image<float>& disparity, Point p, float gentle) {
  const float own = at(disparity, p);
  float bend = 0;
  float climb = 0;
  for (const Point way : std::span(axes).first<2>()) {
    const float before = own - at(disparity, clamped(disparity.size(), p - way));
    const float after = at(disparity, clamped(disparity.size(), p + way)) - own;
    bend = std::max(bend, std::abs(after - before));
    if (before * after > 0) climb = std::max(climb, std::min(std::abs(before), std::abs(after)));
  }
  if (bend < gentle) return Shape::plane;
  return climb > gentle ? Shape::ramp : Shape::ledge;
}

/// Whether enough texels of about the same depth are joined to `p`.
bool is_long(const Image<float>& disparity, const Image<Shape>& shapes, const Mask& planes, Point p) {
  std::array<Point, least_ledge_texels> joined{p};
  int count = 1;
  for (int next = 0; next < count; ++next) {
    for (const Point way : eight_ways) {
      const Point q = clamped(shapes.size(), joined[next] + way);
      if (at(shapes, q) == Shape::ramp ||
          std::abs(at(disparity, q) - at(disparity, joined[next])) > ledge_step ||
          std::ranges::contains(std::span(joined).first(count), q))
        continue;
      joined[count] = q;
      if (++count == least_ledge_texels || at(planes, q) != 0) return true;
    }
  }
  return false;
}

struct Plateaus {
  Mask planes;
  Mask all;  ///< The planes, and the long ledges.
};

Plateaus find_plateaus(const Image<float>& disparity) {
  const Size size = disparity.size();
  const float gentle = gentle_slope * unit_slope(size);
  Image<Shape> shapes(size);
  Mask bent(size);
  parallel_texels(size, [&](Point p) {
    at(shapes, p) = shape_at(disparity, p, gentle);
    at(bent, p) = at(shapes, p) == Shape::plane ? 0 : 1;
  });
  // The middle of a ramp is straight too, but only along a line.
  Mask cores = dilated(bent, 1);
  for (std::uint8_t& texel : cores.pixels()) texel = 1 - texel;
  Plateaus found{.planes = dilated(cores, 1)};
  found.all = found.planes.clone();
  parallel_texels(size, [&](Point p) {
    if (at(found.planes, p) == 0 && at(shapes, p) != Shape::ramp &&
        is_long(disparity, shapes, found.planes, p))
      at(found.all, p) = 1;
  });
  return found;
}

/// Whether a plateau close to `p` is at the depth of one of its sides.
bool is_supported(const Image<float>& disparity, const Mask& plateaus, Point p, float side, float jump) {
  for (int j = -ramp_texels; j <= ramp_texels; ++j) {
    for (int i = -ramp_texels; i <= ramp_texels; ++i) {
      const Point q = clamped(plateaus.size(), p + Point(i, j));
      if (at(plateaus, q) != 0 && std::abs(at(disparity, q) - side) < least_cliff + jump / 10) return true;
    }
  }
  return false;
}

/// The depth of the closest plateau in sight of `p` that is past `limit`: nearer if `sign` is 1, farther if
/// -1.
std::optional<float> plateau_beyond(const Image<float>& disparity, const Mask& plateaus, Point p, float limit,
                                    float sign, int reach) {
  constexpr std::array<Point, 16> ways{{{1, 0},
                                        {-1, 0},
                                        {0, 1},
                                        {0, -1},
                                        {1, 1},
                                        {-1, 1},
                                        {1, -1},
                                        {-1, -1},
                                        {2, 1},
                                        {-2, 1},
                                        {2, -1},
                                        {-2, -1},
                                        {1, 2},
                                        {-1, 2},
                                        {1, -2},
                                        {-1, -2}}};
  std::optional<float> closest;
  int most_squared = reach * reach;
  for (const Point way : ways) {
    for (Point q = p + way; inside(plateaus.size(), q) && length_squared(q - p) <= most_squared; q += way) {
      if (at(plateaus, q) == 0 || sign * (at(disparity, q) - limit) <= 0) continue;
      closest = at(disparity, q);
      most_squared = length_squared(q - p);
      break;
    }
  }
  return closest;
}

/// The texel's sides, each on a plateau. It stays as it is unless they are then `least_jump` apart.
Sides joined(const Image<float>& disparity, const Mask& plateaus, Point p, const Sides& own, int reach,
             float least_jump) {
  const auto end = [&](float side, float margin, float sign) {
    if (own.jump() > 0 && is_supported(disparity, plateaus, p, side, own.jump())) return std::optional(side);
    return plateau_beyond(disparity, plateaus, p, side + margin, sign, reach);
  };
  const std::optional near = end(own.near, 2 * least_cliff, 1);
  const std::optional far = end(own.far, least_cliff, -1);
  if (own.jump() == 0 && !(near && far)) return own;
  const Sides sides = Sides::round(at(disparity, p), near.value_or(own.near), far.value_or(own.far));
  return sides.jump() > least_jump ? sides : own;
}

}  // namespace

void join_loose_ends(Surfaces& surfaces, const Image<float>& disparity) {
  const Size size = disparity.size();
  const Plateaus plateaus = find_plateaus(disparity);
  Image<float> loose(size, 0);
  parallel_texels(size, [&](Point p) {
    const Sides& own = at(surfaces, p);
    if (own.jump() > high_ramp && at(plateaus.all, p) == 0 &&
        !(is_supported(disparity, plateaus.all, p, own.near, own.jump()) &&
          is_supported(disparity, plateaus.all, p, own.far, own.jump())))
      at(loose, p) = 1;
  });
  blur(loose, ramp_texels);

  const auto reach = static_cast<int>(long_reach * side_of(size));
  parallel_texels(size, [&](Point p) {
    Sides& own = at(surfaces, p);
    // In a tangle even a long ledge is there by chance.
    if (at(loose, p) > tangle_share && at(plateaus.planes, p) == 0) {
      own = joined(disparity, plateaus.planes, p, own, reach, least_jump_in_tangle);
    } else if (own.jump() > 0 && at(plateaus.all, p) == 0) {
      own = joined(disparity, plateaus.all, p, own, short_reach, least_jump_alone);
    }
  });
}

}  // namespace oriel
