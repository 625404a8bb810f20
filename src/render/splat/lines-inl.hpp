// Where the splat's rays run through a photo or a sphere. Compiled once for each SIMD target, hence the
// toggling guard.
#if defined(ORIEL_LINES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORIEL_LINES_INL
#undef ORIEL_LINES_INL
#else
#define ORIEL_LINES_INL
#endif

#include <hwy/highway.h>

#include <cmath>
#include <numbers>
#include <vector>

#include "render/sample/sample-inl.hpp"
#include "render/splat/splat.hpp"

HWY_BEFORE_NAMESPACE();
namespace oriel::HWY_NAMESPACE {

inline constexpr float pi = std::numbers::pi_v<float>;

struct Vectors {
  Floats x, y, z;
};

HWY_INLINE Vectors each(vec3 v) { return {.x = all(v.x), .y = all(v.y), .z = all(v.z)}; }
HWY_INLINE Vectors scaled(const Vectors& a, Floats k) { return {.x = a.x * k, .y = a.y * k, .z = a.z * k}; }
/// a * k + b
HWY_INLINE Vectors mul_add(const Vectors& a, Floats k, const Vectors& b) {
  return {.x = hn::MulAdd(a.x, k, b.x), .y = hn::MulAdd(a.y, k, b.y), .z = hn::MulAdd(a.z, k, b.z)};
}
HWY_INLINE Floats dot(const Vectors& a, const Vectors& b) {
  return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, a.z * b.z));
}
/// cross(a, b) + c
HWY_INLINE Vectors cross_add(const Vectors& a, const Vectors& b, const Vectors& c) {
  return {.x = hn::MulAdd(a.y, b.z, hn::NegMulAdd(a.z, b.y, c.x)),
          .y = hn::MulAdd(a.z, b.x, hn::NegMulAdd(a.x, b.z, c.y)),
          .z = hn::MulAdd(a.x, b.y, hn::NegMulAdd(a.y, b.x, c.z))};
}

/// atan(rise / run) for two lengths, within 2e-6: a two-hundredth of a texel of the largest sphere.
HWY_INLINE Floats slope_angle(Floats rise, Floats run) {
  const Floats t = hn::Min(rise, run) / hn::Max(hn::Max(rise, run), all(1e-20f));
  const Floats s = t * t;
  const Floats s2 = s * s;
  const Floats high = hn::MulAdd(hn::MulAdd(all(-0.01172120f), s, all(0.05265332f)), s2,
                                 hn::MulAdd(all(-0.11643287f), s, all(0.19354346f)));
  const Floats angle = t * hn::MulAdd(high, s2, hn::MulAdd(all(-0.33262347f), s, all(0.99997726f)));
  return hn::IfThenElse(rise > run, all(pi / 2) - angle, angle);
}

HWY_INLINE Points angles_towards(const Vectors& v) {
  const Floats turn = slope_angle(hn::Abs(v.x), hn::Abs(v.z));
  const Floats level = hn::Sqrt(hn::MulAdd(v.x, v.x, v.z * v.z));
  return {.x = hn::CopySignToAbs(hn::IfThenElse(v.z > all(0.0f), all(pi) - turn, turn), v.x),
          .y = hn::CopySignToAbs(slope_angle(hn::Abs(v.y), level), v.y)};
}

HWY_INLINE Points spots_towards(const Vectors& v) {
  const Points angles = angles_towards(v);
  return {.x = hn::MulAdd(angles.x, all(0.5f / pi), all(0.5f)),
          .y = hn::MulAdd(angles.y, all(-1 / pi), all(0.5f))};
}

HWY_INLINE Floats at_least_slow(Floats speed) { return hn::Max(speed, all(1 / (4 * max_nearness))); }

/// The points `matrix * (a, b, c)` of a grid, where a column gives two numbers and a row scales them.
struct Grid {
  Grid(const mat3& matrix, const SphereGrid* on_sphere, int width)
      : axes(matrix), sphere(on_sphere), sines(width + lanes), cosines(width + lanes) {
    for (int x = 0; x < width + lanes; ++x) {
      const float longitude = sphere != nullptr ? sphere->angles_at(vec2(x, 0)).x : 0;
      sines[x] = sphere != nullptr ? std::sin(longitude) : static_cast<float>(x);
      cosines[x] = std::cos(longitude);
    }
  }

  [[nodiscard]] mat3 row(int y) const {
    if (sphere == nullptr) return {axes[0], axes[2], axes[1] * static_cast<float>(y)};
    const float latitude = sphere->angles_at(vec2(0, y)).y;
    return {axes[0] * std::cos(latitude), axes[2] * -std::cos(latitude), axes[1] * std::sin(latitude)};
  }
  [[nodiscard]] HWY_INLINE Vectors from(const mat3& row, int x) const {
    return point(row, hn::LoadU(df, &sines[x]), hn::LoadU(df, &cosines[x]));
  }
  [[nodiscard]] HWY_INLINE Vectors at(const mat3& row, Ints x) const {
    return point(row, hn::GatherIndex(df, sines.data(), x), hn::GatherIndex(df, cosines.data(), x));
  }
  static HWY_INLINE Vectors point(const mat3& row, Floats sine, Floats cosine) {
    return mul_add(each(row[0]), sine, mul_add(each(row[1]), cosine, each(row[2])));
  }

  mat3 axes;
  const SphereGrid* sphere;
  std::vector<float> sines, cosines;
};

/// What every stage of a frame reads.
struct SplatPass {
  SplatView view;
  Texels texels;
  vec2 per_texel;  ///< A photo's spots.
  /// After each row's cells comes a copy of its first, so that one load fetches any two neighbours.
  ImageView<Nearness> cells;
};

struct PhotoLines {
  HWY_INLINE PhotoLines(const SplatPass& pass, const Vectors& point) {
    const Rays& rays = pass.view.rays;
    const Floats scale = all(1.0f) / hn::Max(point.z, all(Rays::least_weight));
    lines.origin = {.x = point.x * scale, .y = point.y * scale};
    lines.slope = {.x = hn::MulAdd(all(rays.slope_gain), lines.origin.x, all(rays.slope_offset.x)),
                   .y = hn::MulAdd(all(rays.slope_gain), lines.origin.y, all(rays.slope_offset.y))};
    speed = at_least_slow(hn::Sqrt(hn::MulAdd(lines.slope.x, lines.slope.x, lines.slope.y * lines.slope.y)));
  }
  [[nodiscard]] HWY_INLINE Points at(const SplatPass& /*pass*/, Floats nearness) const {
    return lines.at(nearness);
  }
  [[nodiscard]] HWY_INLINE Points spots(const SplatPass& pass) const {
    const Points still = lines.at(all(pass.view.focus));
    return {.x = hn::Clamp(still.x * all(pass.per_texel.x), all(0.0f), all(1.0f)),
            .y = hn::Clamp(still.y * all(pass.per_texel.y), all(0.0f), all(1.0f))};
  }
  static HWY_INLINE Points landing(const SplatPass& pass, const Vectors& texel, Floats nearness) {
    const Rays& rays = pass.view.rays;
    const Floats scale = all(1 + rays.slope_gain * pass.view.focus) /
                         hn::Max(hn::MulAdd(all(rays.slope_gain), nearness, all(1.0f)), all(1e-3f));
    const auto along = [&](Floats from, int i) HWY_ATTR {
      return hn::MulAdd(hn::NegMulAdd(all(rays.slope_offset[i]), nearness, from), scale,
                        all(rays.slope_offset[i] * pass.view.focus)) *
             all(pass.per_texel[i]);
    };
    return {.x = along(texel.x, 0), .y = along(texel.y, 1)};
  }

  static constexpr bool sphere = false;
  Lines lines;
  Floats speed;
};

struct SphereLines {
  HWY_INLINE SphereLines(const SplatPass& pass, const Vectors& point)
      : ray(pass.view.equirect ? point : scaled(point, all(1.0f) / hn::Sqrt(dot(point, point)))),
        aside(cross_add(ray, each(pass.view.stereo_m),
                        mul_add(ray, hn::Neg(dot(ray, each(pass.view.eye_m))), each(pass.view.eye_m)))),
        aside_squared(dot(aside, aside)),
        speed(at_least_slow(hn::Sqrt(aside_squared) * all(pass.view.unit * -pass.view.texels.px_per_rad.y))) {
  }

  [[nodiscard]] HWY_INLINE Points at(const SplatPass& pass, Floats nearness) const {
    const SphereGrid& grid = pass.view.texels;
    const Floats w = hn::MulAdd(all(pass.view.unit), nearness, all(pass.view.farthest));
    const Floats ahead = hn::Sqrt(hn::ZeroIfNegative(hn::NegMulAdd(w * w, aside_squared, all(1.0f))));
    const Points angles = angles_towards(mul_add(ray, ahead, scaled(aside, w)));
    return {
        .x = hn::MulAdd(angles.x, all(grid.px_per_rad.x), all(grid.centre_px.x)),
        .y = hn::MulAdd(angles.y - all(grid.centre_angles.y), all(grid.px_per_rad.y), all(grid.centre_px.y))};
  }
  [[nodiscard]] HWY_INLINE Points spots(const SplatPass& /*pass*/) const { return spots_towards(ray); }
  static HWY_INLINE Points landing(const SplatPass& pass, const Vectors& direction, Floats nearness) {
    const Floats w = hn::MulAdd(all(pass.view.unit), nearness, all(pass.view.farthest));
    const Vectors seen = mul_add(each(-pass.view.eye_m), w, direction);
    if (pass.view.stereo_m == vec3(0)) return spots_towards(seen);
    const Vectors twist =
        scaled(each(pass.view.stereo_m), w / hn::Sqrt(hn::Max(dot(seen, seen), all(1e-12f))));
    return spots_towards(cross_add(twist, seen, mul_add(twist, dot(seen, twist), seen)));
  }

  static constexpr bool sphere = true;
  Vectors ray, aside;
  Floats aside_squared, speed;
};

}  // namespace oriel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
