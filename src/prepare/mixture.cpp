#include "prepare/mixture.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "prepare/mixture.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <numbers>

// A sample stands for a Cauchy distribution round it, s / (s^2 + d^2)^2 but for a constant. Spread evenly
// along a line of length l, that becomes (pi / 2l) s / (s^2 + d^2)^1.5.

HWY_BEFORE_NAMESPACE();
namespace oriel::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using SampleTag = hn::CappedTag<float, Palette::count>;
using Samples = hn::Vec<SampleTag>;

struct SampleColours {
  Samples r, g, b;
};

HWY_INLINE Samples dot(const SampleColours& x, const SampleColours& y) {
  return hn::MulAdd(x.r, y.r, hn::MulAdd(x.g, y.g, hn::Mul(x.b, y.b)));
}

/// `colour` less the samples from `first` on.
HWY_INLINE SampleColours offsets(vec3 colour, const Palette& palette, std::size_t first) {
  const SampleTag d;
  return {.r = hn::Sub(hn::Set(d, colour.r), hn::Load(d, &palette.r[first])),
          .g = hn::Sub(hn::Set(d, colour.g), hn::Load(d, &palette.g[first])),
          .b = hn::Sub(hn::Set(d, colour.b), hn::Load(d, &palette.b[first]))};
}

float pure_density(const Palette& palette, vec3 colour) {
  const SampleTag d;
  Samples sum = hn::Zero(d);
  for (std::size_t i = 0; i < Palette::count; i += hn::Lanes(d)) {
    const SampleColours offset = offsets(colour, palette, i);
    const Samples inverse =
        hn::ApproximateReciprocal(hn::Add(dot(offset, offset), hn::Set(d, palette.spread * palette.spread)));
    sum = hn::MulAdd(inverse, inverse, sum);
  }
  return hn::ReduceSum(d, sum) * palette.spread / Palette::count;
}

Explanation all_densities(const Palette& near, const Palette& far, vec3 colour) {
  const SampleTag d;
  const Samples shortest = hn::Set(d, (near.spread + far.spread) * (near.spread + far.spread) / 2);
  Samples total = hn::Zero(d);
  Samples alphas = total;
  Samples squares = total;
  SampleColours foreground{total, total, total};
  for (std::size_t i = 0; i < Palette::count; i += hn::Lanes(d)) {
    const SampleColours change = offsets(colour, far, i);
    const Samples change_squared = dot(change, change);
    for (int j = 0; j < Palette::count; ++j) {
      const vec3 sample(near.r[j], near.g[j], near.b[j]);
      const SampleColours axis = offsets(sample, far, i);
      const Samples length_squared = dot(axis, axis);
      const Samples per_length = hn::ApproximateReciprocalSqrt(hn::Max(length_squared, shortest));
      const Samples along = dot(axis, change);
      const Samples alpha =
          hn::Clamp(hn::Mul(along, hn::Mul(per_length, per_length)), hn::Zero(d), hn::Set(d, 1));
      const Samples misfit =
          hn::MulAdd(alpha, hn::MulSub(alpha, length_squared, hn::Add(along, along)), change_squared);
      const Samples spread = hn::MulAdd(alpha, hn::Set(d, near.spread - far.spread), hn::Set(d, far.spread));
      const Samples root = hn::ApproximateReciprocalSqrt(hn::MulAdd(spread, spread, misfit));
      const Samples doubt = hn::Mul(spread, per_length);
      const Samples weight = hn::Mul(hn::Mul(root, root), hn::Mul(root, doubt));
      total = hn::Add(total, weight);
      alphas = hn::MulAdd(weight, alpha, alphas);
      squares = hn::MulAdd(weight, hn::MulAdd(alpha, alpha, hn::Mul(doubt, doubt)), squares);
      foreground = {.r = hn::MulAdd(weight, hn::Set(d, sample.r), foreground.r),
                    .g = hn::MulAdd(weight, hn::Set(d, sample.g), foreground.g),
                    .b = hn::MulAdd(weight, hn::Set(d, sample.b), foreground.b)};
    }
  }
  const float sum = hn::ReduceSum(d, total);
  const float alpha = hn::ReduceSum(d, alphas) / sum;
  return {.near = pure_density(near, colour),
          .far = pure_density(far, colour),
          .mixed = sum * std::numbers::pi_v<float> / (2 * Palette::count * Palette::count),
          .alpha = alpha,
          .variance = hn::ReduceSum(d, squares) / sum - alpha * alpha,
          .foreground = vec3(hn::ReduceSum(d, foreground.r), hn::ReduceSum(d, foreground.g),
                             hn::ReduceSum(d, foreground.b)) /
                        sum};
}

}  // namespace
}  // namespace oriel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oriel {

HWY_EXPORT(pure_density);
HWY_EXPORT(all_densities);

float likelihood(const Palette& palette, vec3 colour) {
  return HWY_DYNAMIC_DISPATCH(pure_density)(palette, colour);
}

Explanation explain(const Palette& near, const Palette& far, vec3 colour) {
  return HWY_DYNAMIC_DISPATCH(all_densities)(near, far, colour);
}

}  // namespace oriel
#endif
