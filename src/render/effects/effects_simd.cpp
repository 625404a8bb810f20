#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "core/parallel.hpp"
#include "render/effects/effects.hpp"
#include "render/effects/planes.hpp"
#include "render/effects/tiles.hpp"
#include "render/transfer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/effects/effects_simd.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "render/effects/defocus-inl.hpp"
#include "render/effects/srgb-inl.hpp"
#include "render/sample/sample-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace oriel::HWY_NAMESPACE {
namespace {

/// The output's level, from 0 to 1, by the square root of light over its peak. The last is repeated for
/// interpolation.
constexpr int curve_steps = 4095;
using ToneCurve = std::array<float, curve_steps + 2>;

/// A word from every `step` of a row, for the pixels from `x` on of the frame's `width`.
HWY_INLINE Ints words_at(const void* first, int step, int x, int width) {
  const auto* const row = static_cast<const std::int32_t*>(first);
  if (step == 1 && x + lanes <= width) return hn::LoadU(di, row + x);
  return step == 1 ? hn::LoadN(di, row + x, width - x)
                   : hn::GatherIndex(di, row, hn::Min(hn::Iota(di, x), all(width - 1)) * all(step));
}

/// The levels of each channel.
HWY_INLINE std::array<Ints, 4> levels_at(const Rgba8* first, int step, int x, int width) {
  const Ints pixels = words_at(first, step, x, width);
  return {pixels & all(255), hn::ShiftRight<8>(pixels) & all(255), hn::ShiftRight<16>(pixels) & all(255),
          all(255)};
}

HWY_INLINE std::array<Ints, 4> levels_at(const Rgba16* first, int step, int x, int width) {
  Ints low;
  Ints high;
  if (step == 1 && x + lanes <= width) {
    hn::LoadInterleaved2(di, reinterpret_cast<const std::int32_t*>(first + x), low, high);
  } else {
    low = words_at(&first->r, 2 * step, x, width);
    high = words_at(&first->b, 2 * step, x, width);
  }
  const Ints level = all(0xFFFF);
  return {low & level, hn::ShiftRight<16>(low) & level, high & level, hn::ShiftRight<16>(high) & level};
}

/// Pixels of 8 bits are always sRGB, and need no table.
template <class Pixel>
HWY_INLINE Floats light_of_levels(Ints levels, const float* lights) {
  return std::same_as<Pixel, Rgba8> ? srgb_light(to_float(levels)) : hn::GatherIndex(df, lights, levels);
}

/// A row from `column` on. It also asks for what the next row of the frame will read at `x`, since a tile's
/// rows are too short for the processor to see that coming.
template <class Sample>
HWY_INLINE const Sample* samples_from(ImageView<const Sample> plane, int column, int row, int step, int x) {
  hwy::Prefetch(plane.row(std::min(row + step, plane.height() - 1)) + column + std::ptrdiff_t{x} * step);
  return plane.row(row) + column;
}

/// Without `Supersampled` the compiler knows that each pixel has one sample.
template <class Pixel, bool Supersampled>
void accumulate_pixels(const EffectPass& pass, const Planes* earlier, int left, int y, Planes& light) {
  const EffectUniforms uniforms = pass.uniforms;
  const float* const lights = std::same_as<Pixel, Rgba8>
                                  ? nullptr
                                  : Transfer::of(pass.sample.format().colour_space).deep_lights().data();
  const ImageView<const Pixel> colour = pass.sample.colour<Pixel>();
  const ImageView<const float> depth = pass.sample.inverse_depth();
  const int side = Supersampled ? uniforms.supersample : 1;
  const int width = light.size().width;
  const float* const before = earlier != nullptr ? earlier->row(0, y) + left : nullptr;
  float* const out = light.row(0, y);
  const std::ptrdiff_t stride = light.stride();
  for (int x = 0; x < width; x += lanes) {
    std::array<Floats, 4> sum;
    for (int c = 0; c < 4; ++c)
      sum[c] = before != nullptr ? load(before + std::ptrdiff_t{c} * earlier->stride() + x) : hn::Zero(df);
    for (int i = 0; i < side * side; ++i) {
      const int row = y * side + i / side;
      const int column = left * side + i % side;
      const std::array levels = levels_at(samples_from(colour, column, row, side, x), side, x, width);
      const Floats inverse_depth =
          depth.width() > 0
              ? hn::BitCast(df, words_at(samples_from(depth, column, row, side, x), side, x, width))
              : hn::Zero(df);
      const Floats nearness =
          saturated((inverse_depth - all(uniforms.farthest)) * all(uniforms.nearness_gain));
      const Floats fog = all(uniforms.fog) * (all(1.0f) - nearness) * (all(1.0f) - nearness);
      const EffectPlane plane = std::same_as<Pixel, Rgba8> ? EffectPlane::opaque : uniforms.plane;
      const Floats share = plane == EffectPlane::opaque
                               ? all(uniforms.share)
                               : to_float(levels[3]) * all(uniforms.share / top_level<Pixel>);
      for (int c = 0; c < 3; ++c) {
        const Floats clear = light_of_levels<Pixel>(levels[c], lights);
        const Floats own =
            plane == EffectPlane::coverage ? all(1.0f) : mixed(clear, all(uniforms.fog_light[c]), fog);
        sum[c] = hn::MulAdd(own, share, sum[c]);
      }
      sum[3] = hn::MulAdd(nearness, all(uniforms.share), sum[3]);
    }
    for (int c = 0; c < 4; ++c) hn::StoreU(sum[c], df, out + c * stride + x);
  }
  light.extend(y, {0, 1, 2, Planes::nearness});
}

/// Adds the drawn sample to any `earlier` ones. `light` holds the frame's columns from `left` on.
void accumulate_row(const EffectPass& pass, const Planes* earlier, int left, int y, Planes& light) {
  const bool deep = pass.sample.format().precision == Precision::unorm16;
  const auto accumulate = pass.uniforms.supersample == 1
                              ? (deep ? accumulate_pixels<Rgba16, false> : accumulate_pixels<Rgba8, false>)
                              : (deep ? accumulate_pixels<Rgba16, true> : accumulate_pixels<Rgba8, true>);
  accumulate(pass, earlier, left, y, light);
}

/// `first_row` is that of one channel, in planes that keep all their rows.
HWY_INLINE Floats cubic_channel(const Planes& light, const float* first_row, Points at) {
  const Ints x = truncated(at.x);
  const Ints y = truncated(at.y);
  const std::array across = cubic_weights(at.x - to_float(x));
  const std::array down = cubic_weights(at.y - to_float(y));
  Floats sum = hn::Zero(df);
  for (int j = 0; j < 4; ++j) {
    const Ints row = hn::Clamp(y + all(j - 1), hn::Zero(di), all(light.size().height - 1));
    const Ints index = hn::MulAdd(row, all(light.stride() * Planes::count), x);
    Floats along = hn::Zero(df);
    for (int i = 0; i < 4; ++i)
      along = hn::MulAdd(across[i], hn::GatherIndex(df, first_row + i - 1, index), along);
    sum = hn::MulAdd(down[j], along, sum);
  }
  return sum;
}

/// `share` is of the peak's light.
HWY_INLINE Floats curve_step(Floats share) { return hn::Sqrt(share) * all(float{curve_steps}); }

HWY_INLINE void store_curved(const std::array<Floats, 3>& shares, Floats alpha, const ToneCurve& curve,
                             ImageView<Rgba16> frame, int x, int y) {
  DeepPixels levels;
  for (int c = 0; c < 3; ++c) {
    const Floats at = curve_step(shares[c]);
    const Ints step = truncated(at);
    levels[c] = all(65535.0f) * mixed(hn::GatherIndex(df, curve.data(), step),
                                      hn::GatherIndex(df, &curve[1], step), at - to_float(step));
  }
  levels[3] = alpha;
  store_deep(levels, frame, x, y);
}

/// With no `curve`, it is that of sRGB.
HWY_INLINE void store_dithered(const std::array<Floats, 3>& shares, const ToneCurve* curve,
                               ImageView<Rgba8> frame, int x, int y) {
  const Floats turns = hn::MulAdd(to_float(hn::Iota(di, x) & all(255)), all(dither_steps.x),
                                  all(static_cast<float>(y % 256) * dither_steps.y));
  const Floats dither = all(dither_levels) * (turns - to_float(truncated(turns)) - all(0.5f));
  Pixels pixels = hn::Zero(di);
  for (int c = 0; c < 3; ++c) {
    const Floats level =
        curve == nullptr
            ? srgb_level(shares[c])
            : all(255.0f) * hn::GatherIndex(df, curve->data(), truncated(curve_step(shares[c]) + all(0.5f)));
    pixels |= hn::ShiftLeftSame(truncated(level + (dither + all(0.5f))), 8 * c);
  }
  store_opaque(pixels, frame, x, y);
}

/// Writes row `y` of a tile.
void resolve_row(const EffectPass& pass, const ToneCurve& curve, const Planes& light, const EffectTile& tile,
                 int y) {
  const EffectUniforms uniforms = pass.uniforms;
  const int width = pass.output.size().width;
  const bool deep = pass.output.format().precision == Precision::unorm16;
  const ImageView<Rgba16> deep_frame = deep ? pass.output.colour<Rgba16>() : ImageView<Rgba16>();
  const ImageView<Rgba8> frame = deep ? ImageView<Rgba8>() : pass.output.colour();
  const vec2 centre = (extent_of(pass.output.size()) - 1.0f) / 2.0f;
  const Floats per_corner = all(1 / std::max(centre.x * centre.x + centre.y * centre.y, 1.0f));
  const int row = uniforms.bends != 0 ? 0 : y;
  const std::array rows{light.row(0, row), light.row(1, row), light.row(2, row)};
  const int next_y = std::min(y + 1, light.size().height - 1);
  for (int x = tile.area.x; x < tile.area.x + tile.area.width; x += lanes) {
    deep ? hwy::Prefetch(deep_frame.row(next_y) + x) : hwy::Prefetch(frame.row(next_y) + x);
    const Ints column = hn::Min(hn::Iota(di, x), all(width - 1));
    const Points offset{.x = to_float(column) - all(centre.x), .y = all(static_cast<float>(y) - centre.y)};
    const Floats outward = hn::MulAdd(offset.x, offset.x, offset.y * offset.y) * per_corner;
    const Floats shade = hn::NegMulAdd(all(uniforms.vignette), outward, all(1.0f));
    const Floats bend = hn::MulAdd(all(uniforms.distortion), outward, all(1.0f));
    std::array<Floats, 3> colour;
    for (int c = 0; c < 3; ++c) {
      const Floats scale = bend * all((1 - uniforms.fringes * static_cast<float>(c) / 2) /
                                      std::max(1 + uniforms.distortion, 1.0f));
      const Points at{.x = hn::MulAdd(offset.x, scale, all(centre.x)),
                      .y = hn::MulAdd(offset.y, scale, all(centre.y))};
      colour[c] = uniforms.bends != 0 ? cubic_channel(light, rows[c], at) : load(rows[c] + (x - tile.left));
    }
    if (uniforms.plane == EffectPlane::coverage) {
      const Floats level = saturated(colour[1]) * all(65535.0f);
      store_deep({level, level, level, level}, deep_frame, x, y);
      continue;
    }
    Floats alpha = all(65535.0f);
    Floats gain = shade * shade * all(1 / uniforms.peak);
    if (uniforms.plane == EffectPlane::covered) {
      alpha = to_float(levels_at(deep_frame.row(y), 1, x, width)[3]);
      gain /= hn::Max(alpha * all(1.0f / 65535), all(Transfer::least_alpha));
    }
    Floats luminance = hn::Zero(df);
    for (int c = 0; c < 3; ++c) {
      colour[c] *= gain * all(uniforms.gain[c]);
      luminance = hn::MulAdd(colour[c], all(luminance_weights[c]), luminance);
    }
    for (Floats& channel : colour) channel = saturated(mixed(luminance, channel, all(uniforms.saturation)));
    deep ? store_curved(colour, alpha, curve, deep_frame, x, y)
         : store_dithered(colour, uniforms.contrast == 1 ? nullptr : &curve, frame, x, y);
  }
}

/// A tile's light, with all samples and all blur, a row at a time from the top. Each pass keeps only the rows
/// that the next one reads, so that they never leave the cache.
class TileLight {
 public:
  TileLight(const EffectPass& pass, const Planes* earlier, std::span<const BlurPass> blurs,
            const EffectTile& tile, const std::function<Planes(int width, int kept_rows)>& make_planes)
      : pass_(pass), earlier_(earlier), blurs_(blurs), tile_(tile) {
    for (std::size_t i = 0; i < blurs.size(); ++i) {
      // Its taps round a batch, the batch that came in last, and a row that is yet to be measured.
      const int kept_rows =
          2 * blur_reach * blurs[i].spacing_px + batch_rows(i) + (i > 0 ? batch_rows(i - 1) : 0) + 1;
      const int reach = reach_px(blurs.subspan(i));
      stages_.push_back(
          {.rows = BlurRows(make_planes(tile.width, kept_rows)),
           .next_y = std::max(0, tile.area.y - reach),
           .end_y = std::min(tile.area.y + tile.area.height + reach, pass.output.size().height)});
    }
    if (!stages_.empty()) accumulated_y_ = std::max(0, stages_[0].next_y - 1);
  }

  void make_row(int y, Planes& into) {
    if (stages_.empty()) {
      accumulate_row(pass_, earlier_, tile_.left, y, into);
    } else {
      fill(stages_.size() - 1, y);
      blur_row(stages_.size() - 1, y, into, nullptr);
    }
  }

 private:
  /// What one pass reads.
  struct Stage {
    BlurRows rows;
    int next_y;
    int end_y;
  };

  /// A wide pass reads more rows than the cache holds. Rows a spacing apart share theirs, so it takes several
  /// of those together.
  [[nodiscard]] int batch_rows(std::size_t index) const {
    constexpr int widest_cached_spacing = 6;
    const int spacing_px = blurs_[index].spacing_px;
    return spacing_px > widest_cached_spacing ? 2 * blur_reach * spacing_px : 1;
  }

  /// Makes all that a pass reads for the rows up to `y`.
  void fill(std::size_t index, int y) {
    auto& [rows, next_y, end_y] = stages_[index];
    while (next_y < std::min(y + blur_reach * blurs_[index].spacing_px + 1, end_y)) {
      if (index == 0) {
        for (; accumulated_y_ < std::min(next_y + 2, rows.light.size().height); ++accumulated_y_)
          accumulate_row(pass_, earlier_, tile_.left, accumulated_y_, rows.light);
        measure_row(pass_.uniforms, next_y++, rows);
        continue;
      }
      const int batch_end = std::min(next_y + batch_rows(index - 1), end_y);
      const int spacing_px = blurs_[index - 1].spacing_px;
      fill(index - 1, batch_end - 1);
      for (int first = next_y; first < std::min(next_y + spacing_px, batch_end); ++first)
        for (int row = first; row < batch_end; row += spacing_px)
          blur_row(index - 1, row, rows.light, rows.nearest.row(rows.light.place_of(row)));
      next_y = batch_end;
    }
  }

  void blur_row(std::size_t index, int y, Planes& into, float* nearest) const {
    const int first = tile_.area.x - tile_.left;
    const int wanted_px = overlap_px(blurs_.subspan(index + 1));
    defocus_row(blurs_[index], stages_[index].rows, y, std::max(0, first - wanted_px),
                std::min(first + tile_.area.width + wanted_px, tile_.width), into, nearest);
  }

  const EffectPass& pass_;
  const Planes* earlier_;
  std::span<const BlurPass> blurs_;
  EffectTile tile_;
  std::vector<Stage> stages_;
  int accumulated_y_ = 0;
};

Result<> apply_effects(const EffectPass& pass, Pool& memory) {
  const EffectUniforms& uniforms = pass.uniforms;
  const Size size = pass.output.size();
  const std::vector blurs = blur_passes(uniforms);
  const auto make_planes = [&](int width, int kept_rows) {
    // Room for a vector that starts on the last pixel, and its taps.
    const int margin_px = tile_px + (blurs.empty() ? 2 : blur_reach * blurs.front().spacing_px);
    return Planes(memory, {width, size.height}, kept_rows, margin_px, uniforms.wraps != 0);
  };
  const Transfer& transfer = Transfer::of(pass.output.format().colour_space);
  ToneCurve curve;
  for (int step = 0; step < std::ssize(curve); ++step) {
    const float root = std::min(static_cast<float>(step) / curve_steps, 1.0f);
    curve[step] = transfer.level(with_contrast(uniforms.peak * root * root, uniforms));
  }

  std::optional<Planes> earlier;
  if (pass.sample_count > 1) earlier = make_planes(size.width, size.height);
  for (int index = 0; index + 1 < pass.sample_count; ++index) {
    ORIEL_CHECK(pass.draw_sample(index));
    parallel_for(size.height,
                 [&](int y) { accumulate_row(pass, index > 0 ? &*earlier : nullptr, 0, y, *earlier); });
  }
  ORIEL_CHECK(pass.draw_sample(pass.sample_count - 1));

  // Rows go straight on to the output, unless the lens needs them all.
  std::optional<Planes> whole;
  if (uniforms.bends != 0) whole = make_planes(size.width, size.height);
  const std::vector tiles = effect_tiles(size, blurs, /*whole_rows=*/whole || uniforms.wraps != 0);
  parallel_for(static_cast<int>(tiles.size()), [&](int index) {
    const EffectTile& tile = tiles[index];
    TileLight light(pass, earlier ? &*earlier : nullptr, blurs, tile, make_planes);
    Planes row = make_planes(tile.width, 1);
    for (int y = tile.area.y; y < tile.area.y + tile.area.height; ++y) {
      light.make_row(y, whole ? *whole : row);
      if (!whole) resolve_row(pass, curve, row, tile, y);
    }
  });
  if (whole) parallel_for(size.height, [&](int y) { resolve_row(pass, curve, *whole, tiles[0], y); });
  return {};
}

}  // namespace
}  // namespace oriel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oriel {

HWY_EXPORT(apply_effects);

Result<> effects_simd(const EffectPass& pass, Pool& memory) {
  return HWY_DYNAMIC_DISPATCH(apply_effects)(pass, memory);
}

}  // namespace oriel
#endif
