#pragma once

#include <limits>

#include "prepare/sheet.hpp"

namespace oriel {

/// The two surfaces that meet at an outline, and how much of a texel shows the near one.
struct Sides {
  float near;
  float far;
  float share;

  [[nodiscard]] static Sides single(float disparity) {
    return {.near = disparity, .far = disparity, .share = 0};
  }
  /// For a texel that holds `given`. Surfaces that are too close to tear are one.
  [[nodiscard]] static Sides round(float given, float near, float far) {
    Sides sides{.near = std::max(near, given), .far = std::min(far, given)};
    if (sides.jump() <= least_cliff) return single(given);
    sides.share = sides.share_of(given);
    return sides;
  }
  [[nodiscard]] float jump() const { return near - far; }
  [[nodiscard]] float middle() const { return (near + far) / 2; }
  /// What a depth map that blurs its edges would hold.
  [[nodiscard]] float blended() const { return far + share * jump(); }
  [[nodiscard]] float settled() const { return share > 0.5f ? near : far; }
  [[nodiscard]] float closest_to(float disparity) const { return disparity > middle() ? near : far; }
  [[nodiscard]] float share_of(float disparity) const {
    return std::clamp((disparity - far) / jump(), 0.0f, 1.0f);
  }
};

/// Depth with nothing between two surfaces. Away from an outline, a texel's two sides are the same.
using Surfaces = Image<Sides>;

/// The share of `own`'s near surface in another texel, which may have other sides.
[[nodiscard]] inline float share_in(const Surfaces& surfaces, const Sides& own, Point other) {
  const Sides& sides = at(surfaces, clamped(surfaces.size(), other));
  if (sides.far > own.middle()) return 1;
  return sides.near > own.middle() ? sides.share : 0;
}

/// Where the pixels of one picture lie among the texels of another.
struct GridMapping {
  vec2 origin{0};
  vec2 scale{1};

  /// For texels of the size `texels` that are stretched over `area` of the pixels.
  [[nodiscard]] static GridMapping stretching(Size texels, Rect area) {
    const vec2 scale = extent_of(texels) / extent_of(area.size());
    return {.origin = (0.5f - vec2(area.x, area.y)) * scale - 0.5f, .scale = scale};
  }
  [[nodiscard]] vec2 of(vec2 pixel) const { return origin + scale * pixel; }
  /// First this, then `next`.
  [[nodiscard]] GridMapping then(const GridMapping& next) const {
    return {.origin = next.of(origin), .scale = next.scale * scale};
  }
};

/// The four texels round a position, with their bilinear weights.
struct Quad {
  std::array<Point, 4> texels;
  glm::vec4 weights;
  Point closest;
};

[[nodiscard]] inline Quad quad_at(Size size, vec2 position) {
  const vec2 within = glm::clamp(position, vec2(0), vec2(size.width - 1, size.height - 1));
  const Point a(within);
  const Point b = clamped(size, a + 1);
  const vec2 f = within - vec2(a);
  return {.texels = {a, {b.x, a.y}, {a.x, b.y}, b},
          .weights = {(1 - f.x) * (1 - f.y), f.x * (1 - f.y), (1 - f.x) * f.y, f.x * f.y},
          .closest = Point(within + 0.5f)};
}

/// The closest texel's surfaces, each interpolated along itself and never across an outline.
[[nodiscard]] Sides sides_at(const Surfaces& surfaces, const Quad& quad);

/// Calls `work(pixel, sides)` along row `y` of a picture that is `width` pixels wide.
template <class Work>
void walk_sides(const Surfaces& surfaces, const GridMapping& placement, int y, int width, const Work& work) {
  // Most of a row has no outline, and is interpolated from one line of values. NaN marks the others.
  const Quad rows = quad_at(surfaces.size(), placement.of({0, y}));
  const Sides* const above = surfaces.row(rows.texels[0].y);
  const Sides* const below = surfaces.row(rows.texels[2].y);
  const float down = rows.weights[2] + rows.weights[3];
  std::vector<float> line(surfaces.width() + 1);
  for (int x = 0; x < surfaces.width(); ++x)
    line[x] = above[x].jump() + below[x].jump() == 0 ? glm::mix(above[x].far, below[x].far, down)
                                                     : std::numeric_limits<float>::quiet_NaN();
  line.back() = line[surfaces.width() - 1];
  for (Point p(0, y); p.x < width; ++p.x) {
    const float place = std::clamp(placement.of(p).x, 0.0f, static_cast<float>(surfaces.width() - 1));
    const auto left = static_cast<int>(place);
    const float plain = glm::mix(line[left], line[left + 1], place - static_cast<float>(left));
    work(p, std::isnan(plain) ? sides_at(surfaces, quad_at(surfaces.size(), placement.of(p)))
                              : Sides::single(plain));
  }
}

/// The same for every row of a picture of `size`, in no order.
template <class Work>
void for_each_side(const Surfaces& surfaces, const GridMapping& placement, Size size, const Work& work) {
  parallel_for(size.height, [&](int y) { walk_sides(surfaces, placement, y, size.width, work); });
}

/// The greatest bend that is taken for noise, and not for a surface's shape or for a third surface.
struct DepthNoise {
  float bend;
  float bend_at_outline;
  float step;  ///< A lower one is more often an error of the map than an outline.
};

/// Takes noise and terraces out of each surface. Outlines and slopes stay as they are.
void smooth_surfaces(Surfaces& surfaces, const DepthNoise& noise);

}  // namespace oriel
