#include "core/parallel.hpp"
#include "render/warp/warp.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/warp/warp_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "render/sample/sample-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace oriel::HWY_NAMESPACE {
namespace {

struct Hits {
  Floats nearness;
  Mask holes;
};

HWY_INLINE Hits shifted(const Texels& texels, const Lines& lines, float focus) {
  return {linear_depth(texels, hn::Zero(di), lines.at(all(focus))).nearness, hn::MaskFalse(df)};
}

HWY_INLINE Hits searched(const Texels& texels, const Lines& lines, float top) {
  const float spacing = top / (search_taps - 1);
  const Floats speed =
      hn::Max(hn::Max(hn::Abs(lines.slope.x), hn::Abs(lines.slope.y)), all(1 / max_nearness));
  const Floats tolerance = all(search_tolerance) * hn::Max(all(spacing), all(1.0f) / speed);
  Floats farthest = all(max_nearness + 1);
  Floats best = hn::Zero(df);
  Mask open = hn::SetMask(df, true);
  for (int tap = search_taps - 1; tap >= 0 && !hn::AllFalse(df, open); --tap) {
    const Floats t = all(spacing * static_cast<float>(tap));
    const Floats depth = nearest_depth(texels, 0, lines.at(t));
    const Mask lands = hn::And(open, hn::AbsDiff(depth, t) <= tolerance);
    best = hn::IfThenElse(lands, depth, hn::IfThenElse(hn::And(open, depth < farthest), t, best));
    farthest = hn::Min(farthest, depth);
    open = hn::AndNot(lands, open);
  }
  return {best, open};
}

template <class Pixel>
void warp_pixels(const LayeredImage& scene, const SceneView& view, const RenderOptions& options, int y,
                 HostPixels frame) {
  const Texels texels(scene);
  for (int x = 0; x < frame.width(); x += lanes) {
    const Lines lines = lines_through(view.rays, x, y);
    const Hits hits = options.method == Method::shift ? shifted(texels, lines, view.focus)
                                                      : searched(texels, lines, view.top());
    const Points at = lines.at(hits.nearness);
    PixelsOf<Pixel> colour = linear_sample<Pixel>(texels, at);
    if (options.show_holes) colour = with_holes(colour, hits.holes);
    store_texels(texels, colour, at, frame, x, y);
  }
}

void warp_row(const LayeredImage& scene, const SceneView& view, const RenderOptions& options, int y,
              HostPixels frame) {
  (frame.is_deep() ? warp_pixels<Rgba16> : warp_pixels<Rgba8>)(scene, view, options, y, frame);
}

}  // namespace
}  // namespace oriel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oriel {

HWY_EXPORT(warp_row);

void warp_simd(const LayeredImage& scene, const SceneView& view, const RenderOptions& options,
               HostPixels frame) {
  parallel_for(frame.height(),
               [&](int y) { HWY_DYNAMIC_DISPATCH(warp_row)(scene, view, options, y, frame); });
}

}  // namespace oriel
#endif
