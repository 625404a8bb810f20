// The blur by depth of effects_simd.cpp. Compiled once for each SIMD target, hence the toggling guard.
#if defined(ORIEL_DEFOCUS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORIEL_DEFOCUS_INL
#undef ORIEL_DEFOCUS_INL
#else
#define ORIEL_DEFOCUS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <memory>
#include <numbers>
#include <span>
#include <vector>

#include "render/effects/effects.hpp"
#include "render/effects/planes.hpp"
#include "render/sample/sample-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace oriel::HWY_NAMESPACE {

HWY_INLINE Floats load(const float* values) { return hn::LoadU(df, values); }
HWY_INLINE Floats saturated(Floats value) { return hn::Min(hn::Max(value, hn::Zero(df)), all(1.0f)); }
HWY_INLINE Floats mixed(Floats from, Floats to, Floats share) { return hn::MulAdd(to - from, share, from); }

/// Three digits are plenty for a weight, and a true root costs as much as ten taps.
HWY_INLINE Floats reach_of(Floats blur_px, const BlurPass pass) {
  const Floats squared = hn::MulSub(blur_px, blur_px, all(pass.finer_px * pass.finer_px));
  return hn::ZeroIfNegative(squared) * all(1 / static_cast<float>(pass.spacing_px)) *
         hn::ApproximateReciprocalSqrt(hn::Max(squared, all(1e-12f)));
}

using TapRows = std::array<const float*, 2 * blur_reach + 1>;

/// What a pass of the blur reads.
struct BlurRows {
  explicit BlurRows(Planes planes)
      : light(std::move(planes)), nearest({(light.size().width + lanes - 1) / lanes, light.kept_rows()}) {}

  Planes light;
  Image<float> nearest;  ///< The nearest blur in each vector of a row.
};

inline void measure_row(const EffectUniforms& uniforms, int y, BlurRows& into) {
  Planes& light = into.light;
  float* const nearest = into.nearest.row(light.place_of(y));
  const std::array rows{light.row(Planes::nearness, y - 1), light.row(Planes::nearness, y),
                        light.row(Planes::nearness, y + 1)};
  float* const blur = light.row(Planes::blur, y);
  for (int x = 0; x < light.size().width; x += lanes) {
    Floats nearness = hn::Zero(df);
    for (const float* row : rows)
      nearness = hn::Max(hn::Max(nearness, load(row + x)), hn::Max(load(row + x - 1), load(row + x + 1)));
    const Floats blur_px = all(uniforms.blur_px) * (nearness - all(uniforms.sharp_nearness));
    hn::StoreU(blur_px, df, blur + x);
    nearest[x / lanes] = hn::ReduceMax(df, blur_px);
  }
  light.extend(y, {Planes::blur});
}

/// For each vector of row `y`, the nearest blur among its taps.
inline std::vector<float> nearest_round(const BlurPass& pass, const BlurRows& from, int y) {
  const bool wraps = from.light.wraps();
  const int count = from.nearest.width();
  TapRows rows;
  for (int j = -blur_reach; j <= blur_reach; ++j)
    rows[blur_reach + j] = from.nearest.row(from.light.place_of(y + j * pass.spacing_px));
  // The last vector of a row may be short, so across the seam the taps reach one more.
  const int reach = (blur_reach * pass.spacing_px + lanes - 1) / lanes + (wraps ? 1 : 0);
  const Floats lowest = all(std::numeric_limits<float>::lowest());
  std::vector<float> columns(count + 2 * reach + lanes, hn::GetLane(lowest));
  for (int i = 0; i < count; i += lanes) {
    Floats most = lowest;
    for (const float* row : rows) most = hn::Max(most, hn::LoadNOr(lowest, df, row + i, count - i));
    hn::StoreU(most, df, &columns[reach + i]);
  }
  for (int i = 0; wraps && i < reach; ++i) {
    columns[reach - 1 - i] = columns[reach + count - 1 - i];
    columns[reach + count + i] = columns[reach + i];
  }
  for (int i = 0; i < count; i += lanes) {
    Floats most = lowest;
    for (int k = 0; k <= 2 * reach; ++k) most = hn::Max(most, load(&columns[i + k]));
    hn::StoreU(most, df, &columns[i]);
  }
  return columns;
}

struct WeightedLight {
  std::array<Floats, 3> light;
  Floats weight;

  // Not default member initialisers: Clang compiles an implicit constructor without the SIMD target.
  static HWY_INLINE WeightedLight none() {
    return {.light = {hn::Zero(df), hn::Zero(df), hn::Zero(df)}, .weight = hn::Zero(df)};
  }

  HWY_INLINE void add(const float* red, std::ptrdiff_t stride, Floats share) {
    for (int c = 0; c < 3; ++c) light[c] = hn::MulAdd(load(red + c * stride), share, light[c]);
    weight += share;
  }
};

/// The taps round one vector of pixels, but for the centre.
struct Disc {
  BlurPass pass;
  std::span<const BlurTap> taps;
  std::span<const float* const> sources;  ///< Of each tap, for the row's first pixel.
  std::ptrdiff_t stride;
  int x;
  float widest;  ///< No tap this far away has any weight.

  /// Most of a frame is clear of outlines, and there a tap's weight depends only on its distance.
  HWY_INLINE void add_by_distance(Floats reach, WeightedLight& own) const {
    for (std::size_t i = 1; i < taps.size() && taps[i].distance < widest; i += 4) {
      const Floats share = saturated(reach + all(0.5f - taps[i].distance));
      for (int c = 0; c < 3; ++c) {
        const std::ptrdiff_t at = c * stride + x;
        const Floats four = (load(sources[i] + at) + load(sources[i + 1] + at)) +
                            (load(sources[i + 2] + at) + load(sources[i + 3] + at));
        own.light[c] = hn::MulAdd(four, share, own.light[c]);
      }
      own.weight = hn::MulAdd(all(4.0f), share, own.weight);
    }
  }

  template <bool MayVeil>
  HWY_INLINE void add_by_depth(Floats blur_px, Floats reach, Floats veil_px, WeightedLight& own,
                               WeightedLight& veil) const {
    for (std::size_t i = 1; i < taps.size() && taps[i].distance < widest; ++i) {
      const Floats other_px = load(sources[i] + Planes::blur * stride + x);
      const Floats other_reach = reach_of(other_px, pass);
      const Floats lead = all(0.5f - taps[i].distance);
      Floats share = saturated(
          lead + hn::IfThenElse(other_px > blur_px, hn::Min(reach, other_reach + all(slope_margin)), reach));
      if (const Mask veils = other_px > veil_px; MayVeil && !hn::AllFalse(df, veils)) {
        const Floats area = all(std::numbers::pi_v<float>) * hn::Max(other_reach * other_reach, all(1.0f));
        veil.add(sources[i] + x, stride,
                 hn::IfThenElseZero(veils, saturated(lead + other_reach) * hn::ApproximateReciprocal(area)));
        share = hn::IfThenZeroElse(veils, share);
      }
      own.add(sources[i] + x, stride, share);
    }
  }
};

/// Where a row's blur is even, as it is in the last pass of all that is well out of focus, every pixel has
/// the same disc. Each of its columns is then summed once for all the pixels that use it.
class EvenDisc {
 public:
  EvenDisc(const TapRows& rows, std::ptrdiff_t stride, int spacing_px)
      : spacing_px_(spacing_px),
        pad_px_((blur_reach * spacing_px + lanes - 1) / lanes * lanes),
        room_px_(256 + 4 * pad_px_),
        stride_(stride),
        rows_(rows) {}

  /// Whether its disc is that of all these pixels.
  HWY_INLINE bool serves(Floats reach) {
    // Too little to show as a seam. Starting costs several vectors' work, so it takes a steadier blur.
    constexpr float tolerance = 1.0f / 32;
    constexpr float starting_tolerance = tolerance / 8;
    if (hn::AllTrue(df, hn::AbsDiff(reach, all(reach_)) <= all(tolerance))) return true;
    const float first = hn::GetLane(reach);
    if (first < 2 || !hn::AllTrue(df, hn::AbsDiff(reach, all(first)) <= all(starting_tolerance)))
      return false;
    weigh(first);
    return true;
  }

  /// Writes the pixels from `x` on into a row of planes that are laid out like the source's.
  HWY_INLINE void blur(int x, float* out) {
    weights_[0][blur_reach] > 0 ? blur_within<blur_reach>(x, out) : blur_within<blur_reach - 1>(x, out);
  }

 private:
  static constexpr int side = blur_reach + 1;

  /// Aligned, since a store that lies across two cache lines costs several.
  struct alignas(sizeof(Floats)) Vector {
    std::array<float, lanes> values;
  };

  [[nodiscard]] float* sums() const { return reinterpret_cast<float*>(sums_.get()); }

  void weigh(float reach) {
    if (!sums_) sums_ = std::make_unique_for_overwrite<Vector[]>(3 * side * room_px_ / lanes);
    reach_ = reach;
    filled_px_ = -room_px_;
    float total = 0;
    for (int i = 0; i < side; ++i) {
      for (int j = 0; j < side; ++j) {
        const float distance = std::sqrt(static_cast<float>(i * i + j * j));
        weights_[i][j] = distance < blur_reach + 0.5f ? std::clamp(reach + 0.5f - distance, 0.0f, 1.0f) : 0;
        total += weights_[i][j] * (i > 0 ? 2.0f : 1.0f) * (j > 0 ? 2.0f : 1.0f);
      }
    }
    for (std::array<float, side>& column : weights_)
      for (float& weight : column) weight *= 1 / total;
  }

  template <int Radius>
  HWY_INLINE void blur_within(int x, float* HWY_RESTRICT out) {
    // A vector ahead, because a load that lies across two fresh stores has to wait for them.
    const int wanted_px = x + pad_px_ + 2 * lanes;
    if (filled_px_ < x - pad_px_ || wanted_px > first_px_ + room_px_) first_px_ = filled_px_ = x - pad_px_;
    for (; filled_px_ < wanted_px; filled_px_ += lanes)
      sum_columns<Radius>(filled_px_, sums() + (filled_px_ - first_px_));
    for (int c = 0; c < 3; ++c) {
      const float* const columns = sums() + c * side * room_px_ + (x - first_px_);
      Floats sum = load(columns);
      for (int i = 1; i <= Radius; ++i)
        sum += load(columns + i * (room_px_ - spacing_px_)) + load(columns + i * (room_px_ + spacing_px_));
      hn::StoreU(sum, df, out + c * stride_ + x);
    }
  }

  template <int Radius>
  HWY_INLINE void sum_columns(int x, float* HWY_RESTRICT columns) const {
    // The squared distance at which the taps end.
    constexpr int outside =
        Radius == blur_reach ? blur_reach * (blur_reach + 1) + 1 : blur_reach * blur_reach;
    for (int c = 0; c < 3; ++c) {
      const std::ptrdiff_t at = c * stride_ + x;
      std::array<Floats, Radius + 1> pairs;
      pairs[0] = load(rows_[blur_reach] + at);
      for (int j = 1; j <= Radius; ++j)
        pairs[j] = load(rows_[blur_reach - j] + at) + load(rows_[blur_reach + j] + at);
      for (int i = 0; i <= Radius; ++i) {
        Floats sum = pairs[0] * all(weights_[i][0]);
        for (int j = 1; j <= Radius; ++j)
          if (i * i + j * j < outside) sum = hn::MulAdd(pairs[j], all(weights_[i][j]), sum);
        hn::StoreU(sum, df, columns + (c * side + i) * room_px_);
      }
    }
  }

  int spacing_px_;
  int pad_px_;
  int room_px_;
  std::ptrdiff_t stride_;
  TapRows rows_;
  std::array<std::array<float, side>, side> weights_{};
  std::unique_ptr<Vector[]> sums_;
  float reach_ = -1;
  int first_px_ = 0;
  int filled_px_ = 0;
};

/// Writes the columns from `first` up to `end` of `to`, which is as wide as `from`. The last pass gives no
/// `nearest` blurs.
inline void defocus_row(const BlurPass pass, const BlurRows& from, int y, int first, int end, Planes& to,
                        float* nearest) {
  TapRows rows;
  for (int j = -blur_reach; j <= blur_reach; ++j)
    rows[blur_reach + j] = from.light.row(0, y + j * pass.spacing_px);
  const std::span<const BlurTap> taps = blur_taps();
  std::array<const float*, rows.size() * rows.size()> sources;
  for (std::size_t i = 0; i < taps.size(); ++i)
    sources[i] = rows[blur_reach + taps[i].y] + std::ptrdiff_t{taps[i].x} * pass.spacing_px;
  const std::ptrdiff_t stride = from.light.stride();
  const std::vector around_px = nearest_round(pass, from, y);
  float* const out = to.row(0, y);
  EvenDisc even(rows, stride, pass.spacing_px);
  float even_px = std::numeric_limits<float>::infinity();  // A blur that `even` is known to serve.
  const auto leave = [&](Floats left_px, int x) HWY_ATTR {
    if (pass.finer_px == 0) return;
    hn::StoreU(left_px, df, out + Planes::blur * stride + x);
    nearest[x / lanes] = hn::ReduceMax(df, left_px);
  };

  for (int x = first; x < end; x += lanes) {
    const Floats blur_px = load(sources[0] + Planes::blur * stride + x);
    const Floats finer_px = hn::Clamp(blur_px, all(-pass.finer_px), all(pass.finer_px));
    if (around_px[x / lanes] <= even_px && hn::AllTrue(df, blur_px == all(even_px))) {
      even.blur(x, out);
      leave(finer_px, x);
      continue;
    }
    const Floats reach = reach_of(blur_px, pass);
    const Floats veil_px = hn::Abs(blur_px) + all(veil_margin * static_cast<float>(pass.spacing_px));
    const Floats nearest_px = all(around_px[x / lanes]);
    const Mask veiled = nearest_px > veil_px;
    const Floats sharpest = reach_of(hn::Max(blur_px, hn::Min(nearest_px, hn::Zero(df))), pass);
    const bool clear = hn::AllFalse(df, hn::Or(veiled, reach > sharpest + all(slope_margin)));
    if (clear && even.serves(reach)) {
      even_px = hn::GetLane(blur_px);
      even.blur(x, out);
      leave(finer_px, x);
      continue;
    }
    const float widest = hn::ReduceMax(df, hn::IfThenElse(veiled, reach_of(nearest_px, pass), reach)) + 0.5f;
    WeightedLight own = WeightedLight::none();
    WeightedLight veil = WeightedLight::none();
    own.add(sources[0] + x, stride, saturated(reach + all(0.5f)));
    const Disc disc{
        .pass = pass, .taps = taps, .sources = sources, .stride = stride, .x = x, .widest = widest};
    if (clear) {
      disc.add_by_distance(reach, own);
    } else if (hn::AllFalse(df, veiled)) {
      disc.add_by_depth<false>(blur_px, reach, veil_px, own, veil);
    } else {
      disc.add_by_depth<true>(blur_px, reach, veil_px, own, veil);
    }

    const Floats veil_scale = all(1.0f) / hn::Max(veil.weight, all(1.0f));
    const Floats own_scale = hn::ZeroIfNegative(all(1.0f) - veil.weight) / own.weight;
    for (int c = 0; c < 3; ++c)
      hn::StoreU(hn::MulAdd(veil.light[c], veil_scale, own.light[c] * own_scale), df, out + c * stride + x);
    leave(mixed(finer_px, all(pass.finer_px), hn::Min(all(8.0f) * veil.weight, all(1.0f))), x);
  }
  to.extend(y, {0, 1, 2});
  if (pass.finer_px > 0) to.extend(y, {Planes::blur});
}

}  // namespace oriel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
