#include <algorithm>

#include "core/parallel.hpp"
#include "render/pool.hpp"
#include "render/splat/splat.hpp"
#include "render/warp/warp.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/splat/splat_simd.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "render/sample/close-inl.hpp"
#include "render/sample/sample-inl.hpp"
#include "render/splat/lines-inl.hpp"
#include "render/splat/z_buffer-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace oriel::HWY_NAMESPACE {
namespace {

/// From the pairs of texels above and below a point. At a cliff it is the nearest's.
HWY_INLINE Floats depth_between(Ints upper, Ints lower, Points fraction, Floats speed) {
  const Floats a = left_of(upper);
  const Floats b = right_of(upper);
  const Floats c = left_of(lower);
  const Floats d = right_of(lower);
  const Floats most = hn::Max(hn::Max(a, b), hn::Max(c, d));
  const Floats least = hn::Min(hn::Min(a, b), hn::Min(c, d));
  const Floats left = hn::MulAdd(c - a, fraction.y, a);
  const Floats right = hn::MulAdd(d - b, fraction.y, b);
  return hn::IfThenElse((most - least) * speed > all(apart_px), most,
                        hn::MulAdd(right - left, fraction.x, left));
}

HWY_INLINE Floats depth_at(const Texels& texels, Points at, Floats speed) {
  const Cells cells = cells_at(texels, hn::Zero(di), at);
  return depth_between(depth_pairs(texels.nearness, cells.index),
                       depth_pairs(texels.nearness + texels.width, cells.index), cells.fraction, speed);
}

HWY_INLINE Floats close_depth_at(const Texels& texels, Points at, Floats speed) {
  const Cells cells = cells_at(texels, hn::Zero(di), at);
  return depth_between(close_depth_pairs(texels.nearness, texels.count, cells.index),
                       close_depth_pairs(texels.nearness, texels.count, cells.index + all(texels.width)),
                       cells.fraction, speed);
}

template <class L>
HWY_INLINE Floats depth_under(const SplatPass& pass, const L& lines, Floats nearness) {
  return depth_at(pass.texels, lines.at(pass, nearness), lines.speed);
}

/// One run of a row on its way from lines to colours. Pixels that are still `open` are packed together, so
/// that the dear stages have full vectors.
template <class L>
class RunOfPixels {
 public:
  RunOfPixels(const SplatPass& pass, const Grid& grid) : pass_(pass), grid_(grid) {}

  void draw(const RenderOptions& options, int x, int y, HostPixels frame) {
    row_ = grid_.row(y);
    start_ = x;
    count_ = std::min(run_px, frame.width() - x);
    if (options.show_holes) hole_.fill(0);
    if (options.method == Method::splat) {
      halve(guess_again(guess()));
    } else {
      options.method == Method::search ? search() : shift();
    }
    for (int i = 0; i < count_; i += lanes) put(lines_from(i).at(pass_, get(found_, i)), i);
    frame.is_deep() ? shade<Rgba16>(options, y, frame) : shade<Rgba8>(options, y, frame);
  }

 private:
  template <class Pixel>
  void shade(const RenderOptions& options, int y, const HostPixels& frame) const {
    for (int i = 0; i < count_; i += lanes) {
      PixelsOf<Pixel> colour =
          close_cubic_sample<std::same_as<Pixel, Rgba16>, Pixel>(pass_.texels, hn::Zero(di), points(i));
      if (options.show_holes) colour = with_holes(colour, get(hole_, i) != all(0.0f));
      store_texels(pass_.texels, colour, points(i), frame, start_ + i, y);
    }
  }

  static HWY_INLINE Floats get(const Run<float>& run, int i) { return hn::LoadU(df, &run[i]); }
  static HWY_INLINE void set(Run<float>& run, int i, Floats value) { hn::StoreU(value, df, &run[i]); }
  [[nodiscard]] HWY_INLINE Points points(int i) const { return {.x = get(x_, i), .y = get(y_, i)}; }
  HWY_INLINE void put(Points at, int i) {
    set(x_, i, at.x);
    set(y_, i, at.y);
  }
  [[nodiscard]] HWY_INLINE L lines_from(int i) const { return L(pass_, grid_.from(row_, start_ + i)); }
  [[nodiscard]] HWY_INLINE L lines_at(Ints i) const { return L(pass_, grid_.at(row_, i + all(start_))); }

  /// Spare lanes repeat the first, and so write what it writes.
  [[nodiscard]] HWY_INLINE Ints open_from(int i, int count) const {
    return hn::IfThenElse(hn::FirstN(di, count - i), hn::LoadU(di, &open_[i]), all(open_[i]));
  }
  HWY_INLINE int keep_open(Ints pixels, Mask open, int left, int kept) {
    if (hn::AllFalse(df, open)) return kept;
    const auto wanted = hn::And(hn::RebindMask(di, open), hn::FirstN(di, left));
    return kept + static_cast<int>(hn::CompressStore(pixels, wanted, di, &open_[kept]));
  }

  /// Asks for the rows that the stages to come will read, since each is a stream of its own.
  HWY_INLINE void prefetch(int i) const {
    const Texels& texels = pass_.texels;
    const std::ptrdiff_t index = hn::GetLane(nearest_index(texels, points(i))) + texels.width;
    hwy::Prefetch(texels.nearness + index);
    texels.deep != nullptr ? hwy::Prefetch(texels.deep + index + texels.width)
                           : hwy::Prefetch(texels.colour + index + texels.width);
  }

  int guess() {
    for (int i = 0; i < count_; i += lanes) put(lines_from(i).spots(pass_), i);
    for (int i = 0; i < count_; i += lanes) set(first_, i, first_guess<L>(pass_, points(i)));
    for (int i = 0; i < count_; i += lanes) {
      const L lines = lines_from(i);
      put(lines.at(pass_, get(first_, i)), i);
      set(speed_, i, lines.speed);
      prefetch(i);
    }
    int kept = 0;
    for (int i = 0; i < count_; i += lanes) {
      const Floats depth = close_depth_at(pass_.texels, points(i), get(speed_, i));
      set(found_, i, depth);
      kept = keep_open(hn::Iota(di, i), hn::AbsDiff(depth, get(first_, i)) * get(speed_, i) > all(landing_px),
                       count_ - i, kept);
    }
    return kept;
  }

  int guess_again(int count) {
    int kept = 0;
    for (int i = 0; i < count; i += lanes) {
      const Ints pixels = open_from(i, count);
      const L lines = lines_at(pixels);
      const Floats tolerance = all(landing_px) / lines.speed;
      const Floats limit = hn::GatherIndex(df, first_.data(), pixels) - tolerance;
      const Floats second = hn::Max(hn::GatherIndex(df, found_.data(), pixels),
                                    second_guess<L>(pass_, lines.spots(pass_), limit));
      const Floats depth = depth_under(pass_, lines, second);
      hn::ScatterIndex(depth, df, found_.data(), pixels);
      kept = keep_open(pixels, hn::AbsDiff(depth, second) > tolerance, count - i, kept);
    }
    return kept;
  }

  void halve(int count) {
    for (int i = 0; i < count; i += lanes) {
      const Ints pixels = open_from(i, count);
      const L lines = lines_at(pixels);
      Floats front = all(pass_.view.top);
      float step = pass_.view.top;
      for (int n = 0; n < pass_.view.halvings; ++n) {
        step /= 2;
        const Floats middle = front - all(step);
        front = hn::IfThenElse(depth_under(pass_, lines, middle) <= middle, middle, front);
      }
      const Floats into_gap = front - depth_under(pass_, lines, front);
      const Mask hole = into_gap * lines.speed > all(landing_px);
      const Floats mirrored =
          hn::MulAdd(all(fill_mirror), into_gap, front + all(fill_inset_px) / lines.speed);
      const Mask still_far = hn::And(hole, depth_under(pass_, lines, mirrored) < front);
      hn::ScatterIndex(hn::IfThenElse(still_far, mirrored, front), df, found_.data(), pixels);
      hn::ScatterIndex(hn::IfThenElseZero(hole, all(1.0f)), df, hole_.data(), pixels);
    }
  }

  void shift() {
    for (int i = 0; i < count_; i += lanes)
      set(found_, i, depth_at(pass_.texels, lines_from(i).at(pass_, all(pass_.view.focus)), all(0.0f)));
  }

  void search() {
    const float spacing = pass_.view.top / (search_taps - 1);
    for (int i = 0; i < count_; i += lanes) {
      const L lines = lines_from(i);
      const Floats tolerance = all(search_tolerance) * hn::Max(all(spacing), all(1.0f) / lines.speed);
      Floats farthest = all(max_nearness + 1);
      Floats found = hn::Zero(df);
      Mask open = hn::SetMask(df, true);
      for (int tap = search_taps - 1; tap >= 0 && !hn::AllFalse(df, open); --tap) {
        const Floats nearness = all(spacing * static_cast<float>(tap));
        const Floats depth = depth_under(pass_, lines, nearness);
        const Mask lands = hn::And(open, hn::AbsDiff(depth, nearness) <= tolerance);
        const Mask farther = hn::And(open, depth < farthest - tolerance);
        found = hn::IfThenElse(lands, depth, hn::IfThenElse(farther, nearness, found));
        farthest = hn::IfThenElse(farther, depth, farthest);
        open = hn::AndNot(lands, open);
      }
      set(found_, i, found);
      set(hole_, i, hn::IfThenElseZero(open, all(1.0f)));
    }
  }

  SplatPass pass_;
  const Grid& grid_;
  mat3 row_{};
  int start_ = 0;
  int count_ = 0;
  Run<float> x_{}, y_{}, speed_{}, first_{}, found_{}, hole_{};
  Run<std::int32_t> open_{};
};

template <class L>
void draw_frame(const SplatPass& pass, Size scene, const RenderOptions& options, HostPixels frame) {
  const SplatView& view = pass.view;
  if (options.method == Method::splat) scatter<L>(pass, scene);
  const Grid pixels(view.rays.origin_from_pixel, view.equirect ? &view.pixels : nullptr, frame.width());
  // In blocks, because a turned row strays over more of the picture than the nearest cache holds.
  constexpr int block_rows = 16;
  parallel_for((frame.height() + block_rows - 1) / block_rows, [&](int block) {
    RunOfPixels<L> run(pass, pixels);
    const int end = std::min(frame.height(), (block + 1) * block_rows);
    for (int x = 0; x < frame.width(); x += run_px)
      for (int y = block * block_rows; y < end; ++y) run.draw(options, x, y, frame);
  });
}

void splat_frame(const LayeredImage& scene, const SplatView& view, const RenderOptions& options,
                 ImageView<Nearness> z_buffer, HostPixels frame) {
  const SplatPass pass{
      .view = view, .texels = Texels(scene), .per_texel = 1.0f / extent_of(scene.size), .cells = z_buffer};
  (view.sphere ? draw_frame<SphereLines> : draw_frame<PhotoLines>)(pass, scene.size, options, frame);
}

}  // namespace
}  // namespace oriel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oriel {

HWY_EXPORT(splat_frame);

void splat_simd(const LayeredImage& scene, const SplatView& view, const RenderOptions& options, Pool& memory,
                HostPixels frame) {
  const Size padded{.width = view.cells.width + 1, .height = view.cells.height};
  const std::shared_ptr<void> cells = memory.take(padded.area() * sizeof(Nearness));
  const ImageView z_buffer(static_cast<Nearness*>(cells.get()), padded);
  HWY_DYNAMIC_DISPATCH(splat_frame)(scene, view, options, z_buffer, frame);
}

}  // namespace oriel
#endif
