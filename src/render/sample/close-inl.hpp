// sample-inl.hpp for rays that are likely to lie close together. Compiled once for each SIMD target, hence
// the toggling guard.
#if defined(ORIEL_CLOSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORIEL_CLOSE_INL
#undef ORIEL_CLOSE_INL
#else
#define ORIEL_CLOSE_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <array>
#include <cstdint>

#include "render/sample/sample-inl.hpp"

// On one gentle surface, neighbouring rays nearly always read neighbouring texels of one row. A plain load
// and a shuffle then do for a gather, and the filter can keep each pixel in its own lane.

HWY_BEFORE_NAMESPACE();
namespace oriel::HWY_NAMESPACE {

inline constexpr hn::RebindToUnsigned<decltype(di)> du;
inline constexpr hn::RebindToUnsigned<decltype(d16)> du16;

/// Indices of texels, as the first lane's and the steps from there.
struct Span {
  int first;
  Ints steps;

  static HWY_INLINE Span of(Ints index) {
    const int first = hn::GetLane(index);
    return {.first = first, .steps = index - hn::BroadcastLane<0>(index)};
  }

  /// Whether one vector holds them all, and the loads for a filter round them stay within the scene.
  [[nodiscard]] HWY_INLINE bool fits(const Texels& texels) const {
    return first + 2 * texels.width + 2 + lanes <= texels.count &&
           hn::AllTrue(du, hn::BitCast(du, steps) < hn::Set(du, lanes));
  }

  [[nodiscard]] HWY_INLINE Ints picked(Ints row) const {
    return hn::TableLookupLanes(row, hn::IndicesFromVec(di, steps));
  }

  [[nodiscard]] HWY_INLINE Floats depth(const Nearness* nearness) const {
    return to_float(
        picked(hn::PromoteTo(di, hn::LoadU(hn::Rebind<Nearness, decltype(di)>(), nearness + first))));
  }
};

/// A tile reads too many rows at once for the processor to see what comes next.
HWY_INLINE void fetch_ahead(const void* at) { hwy::Prefetch(static_cast<const char*>(at) + 128); }

HWY_INLINE Floats close_depth(const Texels& texels, Ints index) {
  const Span span = Span::of(index);
  fetch_ahead(texels.nearness + span.first);
  return span.fits(texels) ? span.depth(texels.nearness) : left_of(depth_pairs(texels.nearness, index));
}

/// `depth_pairs` of an array that holds `count` values.
HWY_INLINE Ints close_depth_pairs(const Nearness* nearness, int count, Ints index) {
  const Span span = Span::of(index);
  if (span.first + 2 * lanes > count ||
      !hn::AllTrue(du, hn::BitCast(du, span.steps) < hn::Set(du, 2 * lanes - 1)))
    return depth_pairs(nearness, index);
  const auto pairs = hn::BitCast(du16, span.steps | hn::ShiftLeft<16>(span.steps + all(1)));
  return hn::BitCast(
      di, hn::TableLookupLanes(hn::LoadU(du16, nearness + span.first), hn::IndicesFromVec(du16, pairs)));
}

HWY_INLINE DepthPlanes close_linear_depth(const Texels& texels, Ints layer, Points at) {
  const Cells cells = cells_at(texels, layer, at);
  const Span span = Span::of(cells.index);
  if (!span.fits(texels)) return linear_depth(texels, layer, at);
  const Nearness* const upper = texels.nearness;
  const Nearness* const lower = upper + texels.width;
  return plane_through({span.depth(upper), span.depth(upper + 1), span.depth(lower), span.depth(lower + 1)},
                       cells.fraction);
}

/// The size of each weight in fixed point, in both halves of its lane.
HWY_INLINE std::array<hn::Vec<decltype(du16)>, 4> weight_sizes(Floats fraction) {
  const std::array weights = cubic_weights(fraction);
  std::array<hn::Vec<decltype(du16)>, 4> sizes;
  for (int i = 0; i < 4; ++i) {
    const Ints size = fixed_point(weights[i], i % 3 == 0 ? -weight_unit : weight_unit);
    sizes[i] = hn::DupEven(hn::BitCast(du16, size));
  }
  return sizes;
}

/// Requires a span that fits. The result is opaque.
HWY_INLINE Pixels filtered_span(const Texels& texels, const Span& span, Points fraction) {
  using Halves = hn::Vec<decltype(d16)>;
  const std::array across = weight_sizes(fraction.x);
  const std::array down = weight_sizes(fraction.y);
  // Red and blue, then green and alpha, in 32nds of a level. The outer weights are negative.
  std::array<Halves, 2> sum{hn::Set(d16, 16), hn::Set(d16, 16)};
  HWY_UNROLL(4)
  for (int j = 0; j < 4; ++j) {
    const auto* const row =
        reinterpret_cast<const std::int32_t*>(texels.colour + span.first + (j - 1) * texels.width - 1);
    std::array<std::array<Halves, 4>, 2> terms;
    for (int i = 0; i < 4; ++i) {
      const auto tap = hn::BitCast(du16, span.picked(hn::LoadU(di, row + i)));
      terms[0][i] = hn::BitCast(d16, hn::MulHigh(hn::ShiftLeft<8>(tap), across[i]));
      terms[1][i] = hn::BitCast(d16, hn::MulHigh(tap & hn::Set(du16, 0xFF00), across[i]));
    }
    for (int half = 0; half < 2; ++half) {
      const auto& [a, b, c, d] = terms[half];
      const Halves term = hn::MulFixedPoint15((b - a) + (c - d), hn::BitCast(d16, down[j]));
      sum[half] = j % 3 == 0 ? sum[half] - term : sum[half] + term;
    }
  }
  for (Halves& levels : sum) levels = hn::Clamp(hn::ShiftRight<5>(levels), hn::Zero(d16), hn::Set(d16, 255));
  return hn::BitCast(di, sum[0] | hn::ShiftLeft<8>(sum[1])) | all(opaque_bits);
}

/// Whether the four texels round every lane's point are.
HWY_INLINE bool is_opaque(const Texels& texels, const Span& span) {
  const auto* const upper = reinterpret_cast<const std::int32_t*>(texels.colour + span.first);
  const auto* const lower = upper + texels.width;
  const Ints common =
      hn::LoadU(di, upper) & hn::LoadU(di, upper + 1) & hn::LoadU(di, lower) & hn::LoadU(di, lower + 1);
  return hn::AllTrue(di, (span.picked(common) & all(opaque_bits)) == all(opaque_bits));
}

template <bool WithAlpha, class Pixel>
HWY_INLINE PixelsOf<Pixel> close_cubic_sample(const Texels& texels, Ints layer, Points at) {
  if constexpr (std::same_as<Pixel, Rgba8>) {
    const Cells cells = cells_at(texels, layer, at);
    const Span span = Span::of(cells.index);
    fetch_ahead(texels.colour + span.first + 2 * texels.width);
    if (span.fits(texels) && hn::AllTrue(df, cells.fade == all(1.0f)) &&
        (!WithAlpha || is_opaque(texels, span)))
      return filtered_span(texels, span, cells.fraction);
  }
  return cubic_sample<WithAlpha, Pixel>(texels, layer, at);
}

}  // namespace oriel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
