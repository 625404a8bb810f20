#include "prepare/closed_form.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "prepare/closed_form.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>
#include <memory>

#include "prepare/sheet.hpp"

// A tile is treated as one long row. What wraps round from one row to the next reaches only the fixed rim.

HWY_BEFORE_NAMESPACE();
namespace oriel::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, 16>;
using Floats = hn::Vec<Tag>;
using Plane = MattingTile::Plane;

constexpr int side = MattingTile::side;
/// Colours that vary by less than this in a window are noise, and the values stay smooth there.
constexpr float noise_variance = 2e-5f;
constexpr int most_steps = 30;
/// The solve ends when the squared residual has fallen to this share.
constexpr float settled_share = 1e-3f;

struct alignas(64) Workspace {
  std::array<Plane, 3> mean;       ///< Of each window's colours,
  std::array<Plane, 6> precision;  ///< and the upper triangle of the inverse of their covariance.
  std::array<Plane, 4> columns;
  std::array<Plane, 4> lines;  ///< Each window's linear function: three gains and an offset.
  Plane preconditioner, residual, direction, product;
};

struct Triple {
  Floats r, g, b;
};

HWY_INLINE Floats load(const Plane& plane, int i) { return hn::LoadU(Tag(), plane.data() + i); }
HWY_INLINE void store(Floats value, Plane& plane, int i) { hn::StoreU(value, Tag(), plane.data() + i); }
HWY_INLINE Floats splat(float value) { return hn::Set(Tag(), value); }
HWY_INLINE int lanes() { return static_cast<int>(hn::Lanes(Tag())); }
HWY_INLINE Floats sum_of_three(const Plane& plane, int i, int step) {
  return hn::Add(hn::Add(load(plane, i - step), load(plane, i + step)), load(plane, i));
}
HWY_INLINE Triple load(const std::array<Plane, 3>& planes, int i) {
  return {load(planes[0], i), load(planes[1], i), load(planes[2], i)};
}
HWY_INLINE Triple minus(const Triple& x, const Triple& y) {
  return {hn::Sub(x.r, y.r), hn::Sub(x.g, y.g), hn::Sub(x.b, y.b)};
}
HWY_INLINE Floats dot(const Triple& x, const Triple& y) {
  return hn::MulAdd(x.r, y.r, hn::MulAdd(x.g, y.g, hn::Mul(x.b, y.b)));
}
HWY_INLINE Triple times_precision(const Workspace& work, int i, const Triple& v) {
  const auto row = [&](int a, int b, int c) HWY_ATTR {
    return dot({load(work.precision[a], i), load(work.precision[b], i), load(work.precision[c], i)}, v);
  };
  return {row(0, 1, 2), row(1, 3, 4), row(2, 4, 5)};
}

constexpr std::array<int, 9> window{-side - 1, -side, -side + 1, -1, 0, 1, side - 1, side, side + 1};
// The windows that are whole, and the texels all of whose windows are.
constexpr int first_window = side;
constexpr int last_window = MattingTile::texels - side;
constexpr int first_free = MattingTile::rim * side;
constexpr int last_free = MattingTile::texels - first_free;

void describe_windows(const MattingTile& tile, Workspace& work) {
  for (int next = first_window + 1; next < last_window; next += lanes()) {
    const int i = std::min(next, last_window - 1 - lanes());
    Triple mean{splat(0), splat(0), splat(0)};
    for (const int offset : window) {
      const Triple colour = load(tile.colour, i + offset);
      mean = {hn::MulAdd(colour.r, splat(1.0f / 9), mean.r), hn::MulAdd(colour.g, splat(1.0f / 9), mean.g),
              hn::MulAdd(colour.b, splat(1.0f / 9), mean.b)};
    }
    Floats rr = splat(9 * noise_variance), gg = rr, bb = rr, rg = splat(0), rb = rg, gb = rg;
    for (const int offset : window) {
      const Triple c = minus(load(tile.colour, i + offset), mean);
      rr = hn::MulAdd(c.r, c.r, rr), rg = hn::MulAdd(c.r, c.g, rg), rb = hn::MulAdd(c.r, c.b, rb);
      gg = hn::MulAdd(c.g, c.g, gg), gb = hn::MulAdd(c.g, c.b, gb), bb = hn::MulAdd(c.b, c.b, bb);
    }
    // By elimination, which floats can do for a window of two colours. Cofactors would cancel to nothing.
    const Floats pivot_r = hn::Div(splat(1), rr);
    const Floats g_on_r = hn::Mul(rg, pivot_r);
    const Floats b_on_r = hn::Mul(rb, pivot_r);
    const Floats pivot_g = hn::Div(splat(1), hn::NegMulAdd(g_on_r, rg, gg));
    const Floats gb_left = hn::NegMulAdd(g_on_r, rb, gb);
    const Floats b_on_g = hn::Mul(gb_left, pivot_g);
    const Floats pivot_b = hn::Div(splat(1), hn::NegMulAdd(b_on_g, gb_left, hn::NegMulAdd(b_on_r, rb, bb)));
    const Floats corner = hn::MulSub(g_on_r, b_on_g, b_on_r);
    const Floats inverse_rb = hn::Mul(corner, pivot_b);
    const Floats inverse_gb = hn::Neg(hn::Mul(b_on_g, pivot_b));
    const Floats g_part = hn::Mul(g_on_r, pivot_g);
    store(hn::MulAdd(corner, inverse_rb, hn::MulAdd(g_on_r, g_part, pivot_r)), work.precision[0], i);
    store(hn::MulSub(corner, inverse_gb, g_part), work.precision[1], i);
    store(inverse_rb, work.precision[2], i);
    store(hn::NegMulAdd(b_on_g, inverse_gb, pivot_g), work.precision[3], i);
    store(inverse_gb, work.precision[4], i);
    store(pivot_b, work.precision[5], i);
    store(mean.r, work.mean[0], i), store(mean.g, work.mean[1], i), store(mean.b, work.mean[2], i);
  }
}

/// The inverse of the system's diagonal; zero for a fixed texel, which so never moves.
void invert_diagonal(const MattingTile& tile, Workspace& work) {
  for (int i = first_free; i < last_free; i += lanes()) {
    const Floats weight = load(tile.weight, i);
    Floats diagonal = hn::Add(weight, splat(8));
    for (const int offset : window) {
      const Triple c = minus(load(tile.colour, i), load(work.mean, i + offset));
      diagonal = hn::Sub(diagonal, dot(c, times_precision(work, i + offset, c)));
    }
    store(hn::IfThenElseZero(hn::Gt(weight, splat(0)), hn::Div(splat(1), hn::Max(diagonal, splat(1e-3f)))),
          work.preconditioner, i);
  }
}

/// Fits each window's linear function to `values`, and gives each texel the sum of its errors.
void apply_laplacian(const MattingTile& tile, const Plane& values, Workspace& work) {
  for (int i = first_window; i < last_window; i += lanes()) {
    const Triple column{load(values, i - side), load(values, i), load(values, i + side)};
    for (int c = 0; c < 3; ++c) {
      const Plane& colour = tile.colour[c];
      store(dot(column, {load(colour, i - side), load(colour, i), load(colour, i + side)}), work.columns[c],
            i);
    }
    store(hn::Add(hn::Add(column.r, column.g), column.b), work.columns[3], i);
  }
  for (int i = first_window; i < last_window; i += lanes()) {
    const Floats sum = sum_of_three(work.columns[3], i, 1);
    const Triple mean = load(work.mean, i);
    const Triple gain = times_precision(work, i,
                                        {hn::NegMulAdd(sum, mean.r, sum_of_three(work.columns[0], i, 1)),
                                         hn::NegMulAdd(sum, mean.g, sum_of_three(work.columns[1], i, 1)),
                                         hn::NegMulAdd(sum, mean.b, sum_of_three(work.columns[2], i, 1))});
    store(gain.r, work.lines[0], i), store(gain.g, work.lines[1], i), store(gain.b, work.lines[2], i);
    store(hn::MulSub(sum, splat(1.0f / 9), dot(gain, mean)), work.lines[3], i);
  }
  for (int c = 0; c < 4; ++c)
    for (int i = first_free; i < last_free; i += lanes())
      store(sum_of_three(work.lines[c], i, side), work.columns[c], i);
  for (int i = first_free; i < last_free; i += lanes()) {
    const Triple gain{sum_of_three(work.columns[0], i, 1), sum_of_three(work.columns[1], i, 1),
                      sum_of_three(work.columns[2], i, 1)};
    const Floats fitted = hn::Add(dot(gain, load(tile.colour, i)), sum_of_three(work.columns[3], i, 1));
    store(hn::MulSub(load(values, i), splat(9), fitted), work.product, i);
  }
}

/// Moves `distance` along the direction, and returns the residual's squared length.
float advance(MattingTile& tile, Workspace& work, float distance) {
  Floats sum = splat(0);
  for (int i = first_free; i < last_free; i += lanes()) {
    store(hn::MulAdd(splat(distance), load(work.direction, i), load(tile.value, i)), tile.value, i);
    const Floats residual = hn::NegMulAdd(splat(distance), load(work.product, i), load(work.residual, i));
    store(residual, work.residual, i);
    sum = hn::MulAdd(hn::Mul(residual, residual), load(work.preconditioner, i), sum);
  }
  return hn::ReduceSum(Tag(), sum);
}

void conjugate_gradients(MattingTile& tile) {
  const auto owned = std::make_unique<Workspace>();
  Workspace& work = *owned;
  describe_windows(tile, work);
  invert_diagonal(tile, work);
  apply_laplacian(tile, tile.value, work);
  const float first = advance(tile, work, 1);
  float now = first;
  float before = first;
  for (int step = 0; step < most_steps && now > settled_share * first; ++step) {
    for (int i = first_free; i < last_free; i += lanes())
      store(hn::MulAdd(splat(now / before), load(work.direction, i),
                       hn::Mul(load(work.preconditioner, i), load(work.residual, i))),
            work.direction, i);
    apply_laplacian(tile, work.direction, work);
    Floats curvature = splat(0);
    for (int i = first_free; i < last_free; i += lanes()) {
      const Floats product = hn::MulAdd(load(tile.weight, i), load(work.direction, i), load(work.product, i));
      store(product, work.product, i);
      curvature = hn::MulAdd(product, load(work.direction, i), curvature);
    }
    const float total = hn::ReduceSum(Tag(), curvature);
    if (total <= 0) break;
    before = now;
    now = advance(tile, work, now / total);
  }
}

}  // namespace
}  // namespace oriel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oriel {

HWY_EXPORT(conjugate_gradients);

void solve_matting(MattingTile& tile) { HWY_DYNAMIC_DISPATCH(conjugate_gradients)(tile); }

}  // namespace oriel
#endif
