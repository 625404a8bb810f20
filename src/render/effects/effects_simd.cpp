#include <algorithm>
#include <array>
#include <limits>
#include <numbers>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "render/effects/effects.hpp"
#include "render/effects/planes.hpp"
#include "render/transfer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/effects/effects_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "render/sample/sample-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace oriel::HWY_NAMESPACE {
namespace {

HWY_INLINE Floats load(const float* values) { return hn::LoadU(df, values); }
HWY_INLINE Floats saturated(Floats value) { return hn::Min(hn::Max(value, hn::Zero(df)), all(1.0f)); }
HWY_INLINE Floats mixed(Floats from, Floats to, Floats share) { return hn::MulAdd(to - from, share, from); }

/// The output's level, from 0 to 1, by the square root of light over its peak. The last is repeated for
/// interpolation.
constexpr int curve_steps = 4095;
using ToneCurve = std::array<float, curve_steps + 2>;

/// A word from every `step` of a row, for the pixels from `x` on of the frame's `width`.
HWY_INLINE Ints words_at(const void* first, int step, int x, int width) {
  const auto* const row = static_cast<const std::int32_t*>(first);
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

template <class Pixel>
void accumulate_pixels(const EffectPass& pass, bool first, int y, Planes& light) {
  const EffectUniforms uniforms = pass.uniforms;
  const float* const lights =
      Transfer::of(pass.sample.format().colour_space).lights(pass.sample.format().precision);
  const ImageView<const Pixel> colour = pass.sample.colour<Pixel>();
  const ImageView<const float> depth = pass.sample.inverse_depth();
  const int side = uniforms.supersample;
  const int width = light.size().width;
  for (int x = 0; x < width; x += lanes) {
    std::array<Floats, 4> sum;
    for (int c = 0; c < 4; ++c) sum[c] = first ? hn::Zero(df) : load(light.row(c, y) + x);
    for (int i = 0; i < side * side; ++i) {
      const int row = y * side + i / side;
      const std::array levels = levels_at(colour.row(row) + i % side, side, x, width);
      const Floats inverse_depth = depth.width() > 0
                                       ? hn::BitCast(df, words_at(depth.row(row) + i % side, side, x, width))
                                       : hn::Zero(df);
      const Floats nearness =
          saturated((inverse_depth - all(uniforms.farthest)) * all(uniforms.nearness_gain));
      const Floats fog = all(uniforms.fog) * (all(1.0f) - nearness) * (all(1.0f) - nearness);
      const EffectPlane plane = std::same_as<Pixel, Rgba8> ? EffectPlane::opaque : uniforms.plane;
      const Floats share = plane == EffectPlane::opaque
                               ? all(uniforms.share)
                               : to_float(levels[3]) * all(uniforms.share / top_level<Pixel>);
      for (int c = 0; c < 3; ++c) {
        const Floats own = plane == EffectPlane::coverage ? all(1.0f)
                                                          : mixed(hn::GatherIndex(df, lights, levels[c]),
                                                                  all(uniforms.fog_light[c]), fog);
        sum[c] = hn::MulAdd(own, share, sum[c]);
      }
      sum[3] = hn::MulAdd(nearness, all(uniforms.share), sum[3]);
    }
    for (int c = 0; c < 4; ++c) hn::StoreU(sum[c], df, light.row(c, y) + x);
  }
  light.extend(y, {0, 1, 2, Planes::nearness});
}

void accumulate_row(const EffectPass& pass, bool first, int y, Planes& light) {
  const bool deep = pass.sample.format().precision == Precision::unorm16;
  (deep ? accumulate_pixels<Rgba16> : accumulate_pixels<Rgba8>)(pass, first, y, light);
}

HWY_INLINE Floats reach_of(Floats blur_px, const BlurPass& pass) {
  const Floats squared = hn::MulSub(blur_px, blur_px, all(pass.finer_px * pass.finer_px));
  return hn::Sqrt(hn::ZeroIfNegative(squared)) * all(1 / static_cast<float>(pass.spacing_px));
}

/// Both row functions of the blur also give the `nearest` blur in each vector of the row.
void measure_row(const EffectUniforms& uniforms, int y, Planes& light, float* nearest) {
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
std::vector<float> nearest_round(const BlurPass& pass, const Image<float>& nearest, int y, bool wraps) {
  const int count = nearest.width();
  // The last vector of a row may be short, so across the seam the taps reach one more.
  const int reach = (blur_reach * pass.spacing_px + lanes - 1) / lanes + (wraps ? 1 : 0);
  std::vector<float> columns(count + 2 * reach, std::numeric_limits<float>::lowest());
  for (int j = -blur_reach; j <= blur_reach; ++j) {
    const float* const row = nearest.row(std::clamp(y + j * pass.spacing_px, 0, nearest.height() - 1));
    for (int i = 0; i < count; ++i) columns[reach + i] = std::max(columns[reach + i], row[i]);
  }
  for (int i = 0; wraps && i < reach; ++i) {
    columns[reach - 1 - i] = columns[reach + count - 1 - i];
    columns[reach + count + i] = columns[reach + i];
  }
  std::vector<float> most(columns.begin(), columns.begin() + count);
  for (int k = 1; k <= 2 * reach; ++k)
    for (int i = 0; i < count; ++i) most[i] = std::max(most[i], columns[i + k]);
  return most;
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

void defocus_row(const BlurPass& pass, const Planes& from, const Image<float>& nearest_before, int y,
                 Planes& to, float* nearest) {
  const std::span<const BlurTap> taps = blur_taps();
  std::vector<const float*> sources;
  sources.reserve(taps.size());
  for (const BlurTap& tap : taps)
    sources.push_back(from.row(0, y + tap.y * pass.spacing_px) + std::ptrdiff_t{tap.x} * pass.spacing_px);
  const std::ptrdiff_t stride = from.stride();
  const std::vector around_px = nearest_round(pass, nearest_before, y, from.wraps());
  float* const out = to.row(0, y);

  for (int x = 0; x < from.size().width; x += lanes) {
    const Floats blur_px = load(sources[0] + Planes::blur * stride + x);
    const Floats reach = reach_of(blur_px, pass);
    const Floats veil_px = hn::Abs(blur_px) + all(veil_margin * static_cast<float>(pass.spacing_px));
    const Floats nearest_px = all(around_px[x / lanes]);
    const Mask veiled = nearest_px > veil_px;
    const Floats sharpest = reach_of(hn::Max(blur_px, hn::Min(nearest_px, hn::Zero(df))), pass);
    const float widest = hn::ReduceMax(df, hn::IfThenElse(veiled, reach_of(nearest_px, pass), reach)) + 0.5f;
    WeightedLight own = WeightedLight::none();
    WeightedLight veil = WeightedLight::none();
    own.add(sources[0] + x, stride, saturated(reach + all(0.5f)));
    if (hn::AllFalse(df, hn::Or(veiled, reach > sharpest + all(slope_margin)))) {
      // Most of a frame is clear of outlines, and there a tap's weight depends only on its distance.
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
    } else {
      for (std::size_t i = 1; i < taps.size() && taps[i].distance < widest; ++i) {
        const Floats other_px = load(sources[i] + Planes::blur * stride + x);
        const Floats other_reach = reach_of(other_px, pass);
        const Floats lead = all(0.5f - taps[i].distance);
        Floats share =
            saturated(lead + hn::IfThenElse(other_px > blur_px,
                                            hn::Min(reach, other_reach + all(slope_margin)), reach));
        if (const Mask veils = other_px > veil_px; !hn::AllFalse(df, veils)) {
          const Floats area = all(std::numbers::pi_v<float>) * hn::Max(other_reach * other_reach, all(1.0f));
          veil.add(sources[i] + x, stride, hn::IfThenElseZero(veils, saturated(lead + other_reach) / area));
          share = hn::IfThenZeroElse(veils, share);
        }
        own.add(sources[i] + x, stride, share);
      }
    }

    const Floats veil_scale = all(1.0f) / hn::Max(veil.weight, all(1.0f));
    const Floats own_scale = hn::ZeroIfNegative(all(1.0f) - veil.weight) / own.weight;
    for (int c = 0; c < 3; ++c)
      hn::StoreU(hn::MulAdd(veil.light[c], veil_scale, own.light[c] * own_scale), df, out + c * stride + x);
    const Floats left_px = mixed(hn::Clamp(blur_px, all(-pass.finer_px), all(pass.finer_px)),
                                 all(pass.finer_px), hn::Min(all(8.0f) * veil.weight, all(1.0f)));
    hn::StoreU(left_px, df, out + Planes::blur * stride + x);
    nearest[x / lanes] = hn::ReduceMax(df, left_px);
  }
  to.extend(y, {0, 1, 2, Planes::blur});
}

HWY_INLINE Floats cubic_channel(const Planes& light, int channel, Points at) {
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
      along = hn::MulAdd(across[i], hn::GatherIndex(df, light.row(channel, 0) + i - 1, index), along);
    sum = hn::MulAdd(down[j], along, sum);
  }
  return sum;
}

/// `roots` are the square roots of light, in steps of the curve.
HWY_INLINE void store_curved(const std::array<Floats, 3>& roots, Floats alpha, const ToneCurve& curve,
                             ImageView<Rgba16> frame, int x, int y) {
  DeepPixels levels;
  for (int c = 0; c < 3; ++c) {
    const Ints step = truncated(roots[c]);
    levels[c] = all(65535.0f) * mixed(hn::GatherIndex(df, curve.data(), step),
                                      hn::GatherIndex(df, &curve[1], step), roots[c] - to_float(step));
  }
  levels[3] = alpha;
  store_deep(levels, frame, x, y);
}

HWY_INLINE void store_dithered(const std::array<Floats, 3>& roots, const ToneCurve& curve,
                               ImageView<Rgba8> frame, int x, int y) {
  const Floats turns = hn::MulAdd(to_float(hn::Iota(di, x) & all(255)), all(dither_steps.x),
                                  all(static_cast<float>(y % 256) * dither_steps.y));
  const Floats dither = all(dither_levels) * (turns - to_float(truncated(turns)) - all(0.5f));
  Pixels pixels = hn::Zero(di);
  for (int c = 0; c < 3; ++c) {
    const Floats level = hn::GatherIndex(df, curve.data(), rounded(roots[c]));
    pixels |= hn::ShiftLeftSame(rounded(hn::MulAdd(level, all(255.0f), dither)), 8 * c);
  }
  store_opaque(pixels, frame, x, y);
}

void resolve_row(const EffectPass& pass, const ToneCurve& curve, const Planes& light, int y) {
  const EffectUniforms uniforms = pass.uniforms;
  const int width = pass.output.size().width;
  const bool deep = pass.output.format().precision == Precision::unorm16;
  const ImageView<Rgba16> deep_frame = deep ? pass.output.colour<Rgba16>() : ImageView<Rgba16>();
  const ImageView<Rgba8> frame = deep ? ImageView<Rgba8>() : pass.output.colour();
  const vec2 centre = (extent_of(pass.output.size()) - 1.0f) / 2.0f;
  const Floats per_corner = all(1 / std::max(centre.x * centre.x + centre.y * centre.y, 1.0f));
  for (int x = 0; x < width; x += lanes) {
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
      colour[c] = uniforms.bends != 0 ? cubic_channel(light, c, at) : load(light.row(c, y) + x);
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
    for (Floats& channel : colour)
      channel =
          hn::Sqrt(saturated(mixed(luminance, channel, all(uniforms.saturation)))) * all(float{curve_steps});
    deep ? store_curved(colour, alpha, curve, deep_frame, x, y) : store_dithered(colour, curve, frame, x, y);
  }
}

Result<> apply_effects(const EffectPass& pass, Pool& memory) {
  const EffectUniforms& uniforms = pass.uniforms;
  const Size size = pass.output.size();
  const std::vector blurs = blur_passes(uniforms);
  const auto make_planes = [&](int height) {
    // Room for a vector that starts on the last pixel, and its taps.
    const int margin_px = tile_px + (blurs.empty() ? 2 : blur_reach * blurs.front().spacing_px);
    return Planes(memory, {size.width, height}, margin_px, uniforms.wraps != 0);
  };
  const Transfer& transfer = Transfer::of(pass.output.format().colour_space);
  ToneCurve curve;
  for (int step = 0; step < std::ssize(curve); ++step) {
    const float root = std::min(static_cast<float>(step) / curve_steps, 1.0f);
    curve[step] = transfer.level(with_contrast(uniforms.peak * root * root, uniforms));
  }

  // The last step's rows go straight on to the output, without leaving the cache, unless the lens needs them
  // all.
  const auto finish = [&](const std::function<void(int y, Planes& light)>& last_step) {
    constexpr int rows_a_task = 16;
    if (uniforms.bends != 0) {
      Planes light = make_planes(size.height);
      parallel_for(size.height, [&](int y) { last_step(y, light); });
      parallel_for(size.height, [&](int y) { resolve_row(pass, curve, light, y); });
      return;
    }
    parallel_ranges(size.height, rows_a_task, [&](std::ptrdiff_t begin, std::ptrdiff_t end) {
      Planes row = make_planes(1);
      for (auto y = static_cast<int>(begin); y < end; ++y) {
        last_step(y, row);
        resolve_row(pass, curve, row, y);
      }
    });
  };

  if (pass.sample_count == 1 && blurs.empty()) {
    ORIEL_CHECK(pass.draw_sample(0));
    finish([&](int y, Planes& light) { accumulate_row(pass, /*first=*/true, y, light); });
    return {};
  }
  Planes light = make_planes(size.height);
  for (int index = 0; index < pass.sample_count; ++index) {
    ORIEL_CHECK(pass.draw_sample(index));
    parallel_for(size.height, [&](int y) { accumulate_row(pass, index == 0, y, light); });
  }
  if (blurs.empty()) {
    parallel_for(size.height, [&](int y) { resolve_row(pass, curve, light, y); });
    return {};
  }
  Image<float> nearest({(size.width + lanes - 1) / lanes, size.height});
  Image<float> next_nearest(nearest.size());
  parallel_for(size.height, [&](int y) { measure_row(uniforms, y, light, nearest.row(y)); });
  for (const BlurPass& blur : std::span(blurs).first(blurs.size() - 1)) {
    Planes blurred = make_planes(size.height);
    parallel_for(size.height,
                 [&](int y) { defocus_row(blur, light, nearest, y, blurred, next_nearest.row(y)); });
    light = std::move(blurred);
    std::swap(nearest, next_nearest);
  }
  finish([&](int y, Planes& blurred) {
    defocus_row(blurs.back(), light, nearest, y, blurred, next_nearest.row(y));
  });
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
