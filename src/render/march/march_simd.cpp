#include <algorithm>
#include <array>

#include "core/parallel.hpp"
#include "render/march/march.hpp"
#include "render/march/plan.hpp"
#include "render/transfer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/march/march_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "render/sample/close-inl.hpp"
#include "render/sample/sample-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace oriel::HWY_NAMESPACE {
namespace {

HWY_INLINE Floats refined(const DepthPlanes& planes, const Lines& lines, Floats guess) {
  const Floats facing = hn::NegMulAdd(planes.gradient.x, lines.slope.x,
                                      hn::NegMulAdd(planes.gradient.y, lines.slope.y, all(1.0f)));
  return guess + (planes.nearness - guess) / hn::Max(facing, all(least_facing));
}

template <class Pixel>
HWY_NOINLINE PixelsOf<Pixel> backstop_colour(const Texels& texels, int layer, const Lines& lines, float top,
                                             float step) {
  Floats behind = hn::Zero(df);
  float span = top;
  for (int i = 0; i < backstop_halvings; ++i) {
    span /= 2;
    const Floats t = behind + all(span);
    behind = hn::IfThenElse(nearest_depth(texels, layer, lines.at(t)) >= t, t, behind);
  }
  return cubic_sample<false, Pixel>(texels, all(layer), lines.at(behind + all(span + step)));
}

/// A row of pixels on its way to being opaque.
///
/// Neighbouring rays cross a surface at different steps, and a sample costs the same for one lane as for
/// all. So each lane queues its crossings, and they are sampled when every lane has one.
template <class Pixel>
struct Composite {
  std::array<Floats, 3> colour;
  Floats nearness;
  Floats transmittance;
  /// Oldest first, as `nearness * max_layers + layer`; negative where empty.
  std::array<Floats, 3> queue;

  // Not default member initialisers: Clang compiles an implicit constructor without the SIMD target.
  static HWY_INLINE Composite clear() {
    return {.colour = {hn::Zero(df), hn::Zero(df), hn::Zero(df)},
            .nearness = hn::Zero(df),
            .transmittance = all(1.0f),
            .queue = {all(-1.0f), all(-1.0f), all(-1.0f)}};
  }

  [[nodiscard]] HWY_INLINE Mask open() const { return transmittance >= all(least_transmittance); }
  [[nodiscard]] HWY_INLINE Mask queued(int place) const { return queue[place] >= hn::Zero(df); }

  HWY_INLINE void enqueue(Mask crossed, float t, int layer) {
    const Floats crossing = all(t * max_layers + static_cast<float>(layer));
    for (int place = 0; place < std::ssize(queue); ++place) {
      const Mask taken = queued(place);
      queue[place] = hn::IfThenElse(hn::AndNot(taken, crossed), crossing, queue[place]);
      crossed = hn::And(crossed, taken);
    }
  }

  template <class Colours>
  HWY_INLINE void add(const Colours& pixels, Floats weight) {
    for (int c = 0; c < 3; ++c) colour[c] = hn::MulAdd(weight, channel_of(pixels, c), colour[c]);
    transmittance -= weight;
  }

  HWY_INLINE void store(const Texels& texels, const HostPixels& frame, int x, int y) const {
    if constexpr (std::same_as<Pixel, Rgba8>) {
      const Pixels pixels =
          rounded(colour[0]) | hn::ShiftLeft<8>(rounded(colour[1])) | hn::ShiftLeft<16>(rounded(colour[2]));
      store_pixels(texels, pixels, nearness, frame, x, y);
    } else {
      // The little that an opaque pixel lets through would show in 16 bits.
      const Floats alpha = all(1.0f) - transmittance;
      const Floats gain = all(1.0f) / hn::Max(alpha, all(Transfer::least_alpha));
      const Floats top = all(65535.0f);
      const DeepPixels pixels{hn::Min(colour[0] * gain, top), hn::Min(colour[1] * gain, top),
                              hn::Min(colour[2] * gain, top), hn::IfThenElse(open(), alpha * top, top)};
      store_pixels(texels, pixels, nearness * gain, frame, x, y);
    }
  }
};

/// Samples the oldest crossing of every lane.
template <class Pixel>
HWY_NOINLINE void composite_next(Composite<Pixel>& row, const Texels& texels, const Lines& lines,
                                 float step) {
  static_assert(max_layers == 4);
  const Ints crossing = truncated(hn::ZeroIfNegative(row.queue[0]));
  const Ints layer = (crossing & all(3)) * all(texels.per_layer);
  const Floats guess = to_float(hn::ShiftRight<2>(crossing)) + all(step / 2);
  const Floats leeway = all(refinement_steps * step);
  const Floats hit = hn::Clamp(refined(close_linear_depth(texels, layer, lines.at(guess)), lines, guess),
                               guess - leeway, guess + leeway);
  const PixelsOf<Pixel> cubic = close_cubic_sample<true, Pixel>(texels, layer, lines.at(hit));
  std::array sample{channel_of(cubic, 0), channel_of(cubic, 1), channel_of(cubic, 2), channel_of(cubic, 3)};
  const Floats weight =
      hn::IfThenElseZero(row.queued(0), row.transmittance * sample[3] * all(1 / top_level<Pixel>));
  if (!hn::AllFalse(df, hn::And(weight > hn::Zero(df), sample[3] < all(top_level<Pixel> - 0.5f))))
    weigh_by_alpha<Pixel>(texels, layer, lines.at(hit), sample);
  row.add(sample, weight);
  row.nearness = hn::MulAdd(weight, hit, row.nearness);

  const Floats none = all(-1.0f);
  row.queue = {hn::IfThenElse(row.open(), row.queue[1], none), hn::IfThenElse(row.open(), row.queue[2], none),
               none};
}

template <class Pixel>
HWY_INLINE Composite<Pixel> marched_colour(const Texels& texels, int layer_count, const Lines& lines,
                                           const TilePlan& plan, float top) {
  auto row = Composite<Pixel>::clear();
  for (std::uint32_t left = plan.occupied(); left != 0;) {
    const Run run = nearest_run(left);
    left &= ~run.bits();
    std::array<Mask, max_layers> in_front;
    in_front.fill(hn::MaskFalse(df));
    for (float t = run.top();; t = std::max(t - plan.step, run.bottom())) {
      const Ints index = nearest_index(texels, lines.at(all(t)));
      for (int layer = 0; layer < layer_count; ++layer) {
        if ((plan.slices[layer] & run.bits()) == 0) continue;
        const Mask was_in_front = hn::And(in_front[layer], row.open());
        in_front[layer] = close_depth(texels, index + all(layer * texels.per_layer)) < all(t);
        row.enqueue(hn::AndNot(in_front[layer], was_in_front), t, layer);
        while (hn::AllFalse(df, hn::AndNot(row.queued(0), row.open())) || !hn::AllFalse(df, row.queued(2))) {
          composite_next(row, texels, lines, plan.step);
          if (hn::AllFalse(df, row.open())) return row;
        }
      }
      if (t == run.bottom()) break;
    }
  }
  while (!hn::AllFalse(df, row.queued(0))) composite_next(row, texels, lines, plan.step);
  if (!texels.see_through && !hn::AllFalse(df, row.open()))
    row.add(backstop_colour<Pixel>(texels, (layer_count - 1) * texels.per_layer, lines, top, plan.step),
            hn::IfThenElseZero(row.open(), row.transmittance));
  return row;
}

HWY_INLINE void fetch_frame_ahead(const HostPixels& frame, int x, int y) {
  frame.is_deep() ? fetch_ahead(frame.deep.row(y) + x) : fetch_ahead(frame.colour.row(y) + x);
  if (frame.has_depth()) fetch_ahead(frame.inverse_depth.row(y) + x);
}

/// Each stage runs over all the rows before the next, so that one row's loads overlap another's.
template <class Pixel>
HWY_INLINE void smooth_column(const Texels& texels, const SceneView& view, float guess, Rect area,
                              HostPixels frame) {
  std::array<Lines, tile_px> lines;
  std::array<Floats, tile_px> hits;
  for (int i = 0; i < area.height; ++i) {
    lines[i] = lines_through(view.rays, area.x, area.y + i);
    hits[i] = close_depth(texels, nearest_index(texels, lines[i].at(all(guess))));
  }
  for (int i = 0; i < area.height; ++i)
    hits[i] = refined(close_linear_depth(texels, hn::Zero(di), lines[i].at(hits[i])), lines[i], hits[i]);
  for (int i = 0; i < area.height; ++i) {
    fetch_frame_ahead(frame, area.x, area.y + i);
    store_pixels(
        texels,
        close_cubic_sample<std::same_as<Pixel, Rgba16>, Pixel>(texels, hn::Zero(di), lines[i].at(hits[i])),
        hits[i], frame, area.x, area.y + i);
  }
}

template <class Pixel>
void march_tiles(const LayeredImage& scene, const SceneView& view, int row, HostPixels frame) {
  const Texels texels(scene);
  const int layer_count = scene.layer_count();
  const int top = row * tile_px;
  const int height = std::min(tile_px, frame.height() - top);
  for (int left = 0; left < frame.width(); left += tile_px) {
    const TilePlan plan = plan_tile(scene, view, left, top);
    for (int x = left; x < std::min(left + tile_px, frame.width()); x += lanes) {
      if (plan.smooth_at >= 0) {
        smooth_column<Pixel>(texels, view, plan.smooth_at,
                             {.x = x, .y = top, .width = lanes, .height = height}, frame);
        continue;
      }
      for (int y = top; y < top + height; ++y) {
        fetch_frame_ahead(frame, x, y);
        marched_colour<Pixel>(texels, layer_count, lines_through(view.rays, x, y), plan, view.top())
            .store(texels, frame, x, y);
      }
    }
  }
}

void march_tile_row(const LayeredImage& scene, const SceneView& view, int row, HostPixels frame) {
  (frame.is_deep() ? march_tiles<Rgba16> : march_tiles<Rgba8>)(scene, view, row, frame);
}

}  // namespace
}  // namespace oriel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oriel {

HWY_EXPORT(march_tile_row);

void march_simd(const LayeredImage& scene, const SceneView& view, HostPixels frame) {
  parallel_for(tile_grid(frame.size()).height,
               [&](int row) { HWY_DYNAMIC_DISPATCH(march_tile_row)(scene, view, row, frame); });
}

}  // namespace oriel
#endif
