#include <algorithm>
#include <array>

#include "core/parallel.hpp"
#include "render/transition/transition.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/transition/transition_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oriel::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int most_lanes = 16;

/// Mixes as many pixels as `df` has lanes.
template <class Tag, class Pixel>
HWY_INLINE void mix_pixels(Tag df, const Pixel* over, const float* depth, const MixRamp& ramp, Pixel* under) {
  using Level = decltype(Pixel::r);
  const hn::Rebind<Level, Tag> dl;
  const hn::RebindToSigned<Tag> di;
  const hn::Vec<Tag> zero = hn::Zero(df);

  hn::Vec<Tag> t = hn::Set(df, ramp.offset);
  if (depth != nullptr)
    t = hn::MulAdd(hn::Clamp(hn::LoadU(df, depth), hn::Set(df, ramp.least), hn::Set(df, ramp.most)),
                   hn::Set(df, ramp.gain), t);
  t = hn::Clamp(t, zero, hn::Set(df, 1));
  const hn::Vec<Tag> share = t * t * (hn::Set(df, 3) - t - t);

  std::array<hn::Vec<decltype(dl)>, 4> levels;
  std::array<hn::Vec<Tag>, 4> from;
  std::array<hn::Vec<Tag>, 4> to;
  hn::LoadInterleaved4(dl, reinterpret_cast<const Level*>(under), levels[0], levels[1], levels[2], levels[3]);
  for (int i = 0; i < 4; ++i) from[i] = hn::ConvertTo(df, hn::PromoteTo(di, levels[i]));
  hn::LoadInterleaved4(dl, reinterpret_cast<const Level*>(over), levels[0], levels[1], levels[2], levels[3]);
  for (int i = 0; i < 4; ++i) to[i] = hn::ConvertTo(df, hn::PromoteTo(di, levels[i]));

  const hn::Vec<Tag> alpha = hn::MulAdd(to[3] - from[3], share, from[3]);
  const hn::Vec<Tag> weight = hn::IfThenElse(alpha > zero, share * to[3] / alpha, share);
  for (int i = 0; i < 3; ++i)
    levels[i] = hn::DemoteTo(dl, hn::NearestInt(hn::MulAdd(to[i] - from[i], weight, from[i])));
  hn::StoreInterleaved4(levels[0], levels[1], levels[2], hn::DemoteTo(dl, hn::NearestInt(alpha)), dl,
                        reinterpret_cast<Level*>(under));
}

template <class Pixel>
void mix_row_of(const RenderTarget& source, const MixRamp& ramp, const RenderTarget& frame, int y) {
  constexpr hn::CappedTag<float, most_lanes> df;
  constexpr int lanes = hn::MaxLanes(df);
  const ImageView<Pixel> over = source.colour<Pixel>();
  const bool is_plain = source.size() != frame.size();
  std::array<Pixel, most_lanes> plain;
  plain.fill(over(0, 0));
  const auto over_at = [&](int x) { return is_plain ? plain.data() : over.row(y) + x; };
  const auto depth_at = [&](int x) { return ramp.gain == 0 ? nullptr : frame.inverse_depth().row(y) + x; };
  Pixel* const under = frame.colour<Pixel>().row(y);
  const int width = frame.size().width;
  int x = 0;
  for (; x + lanes <= width; x += lanes) mix_pixels(df, over_at(x), depth_at(x), ramp, under + x);
  for (; x < width; ++x) mix_pixels(hn::CappedTag<float, 1>(), over_at(x), depth_at(x), ramp, under + x);
}

void mix_row(const RenderTarget& source, const MixRamp& ramp, const RenderTarget& frame, int y) {
  if (frame.format().precision == Precision::unorm8)
    mix_row_of<Rgba8>(source, ramp, frame, y);
  else
    mix_row_of<Rgba16>(source, ramp, frame, y);
}

}  // namespace
}  // namespace oriel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oriel {

HWY_EXPORT(mix_row);

void mix_simd(const RenderTarget& source, MixRamp ramp, const RenderTarget& frame) {
  parallel_for(frame.size().height, [&](int y) { HWY_DYNAMIC_DISPATCH(mix_row)(source, ramp, frame, y); });
}

}  // namespace oriel
#endif
