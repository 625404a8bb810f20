#pragma once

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

/// Surfaces, as they lie under the rows of a picture that is `width` pixels wide.
class PlacedSurfaces {
 public:
  PlacedSurfaces(const Surfaces& surfaces, const GridMapping& placement, int width);

  /// Most of a row has no outline, and `plain` gets the disparity there. For each of the other pixels, in
  /// order, it gets what `at_outline(pixel, sides)` returns.
  template <class AtOutline>
  void walk(int y, float* plain, const AtOutline& at_outline) const {
    interpolate(y, plain);
    for_the_few(
        static_cast<int>(lefts_.size()), [&](int x) { return std::isnan(plain[x]); },
        [&](int x) {
          const Point p(x, y);
          plain[x] = at_outline(p, sides_at(*surfaces_, quad_at(surfaces_->size(), placement_.of(p))));
        });
  }

 private:
  /// NaN marks the outlines.
  void interpolate(int y, float* plain) const;

  const Surfaces* surfaces_;
  GridMapping placement_;
  std::vector<int> lefts_;
  std::vector<float> fractions_;
};

/// The greatest bend that is taken for noise, and not for a surface's shape or for a third surface.
struct DepthNoise {
  float bend;
  float bend_at_outline;
  float step;  ///< A lower one is more often an error of the map than an outline.
};

/// Takes noise and terraces out of each surface. Outlines and slopes stay as they are.
void smooth_surfaces(Surfaces& surfaces, const DepthNoise& noise);

}  // namespace oriel
