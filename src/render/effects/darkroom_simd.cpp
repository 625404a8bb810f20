#include <algorithm>
#include <array>
#include <numbers>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "render/effects/darkroom.hpp"
#include "render/effects/planes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/effects/darkroom_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "render/sample/sample-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace oriel::HWY_NAMESPACE {
namespace {

HWY_INLINE Floats load(const float* values) { return hn::LoadU(df, values); }
HWY_INLINE Floats saturated(Floats value) { return hn::Min(hn::Max(value, hn::Zero(df)), all(1.0f)); }
HWY_INLINE Floats mixed(Floats from, Floats to, Floats share) { return hn::MulAdd(to - from, share, from); }

void add_row(const Recipe& recipe, const Curves& curves, const Image<Rgba8>& sample, bool first, int y,
             Planes& light) {
  const int side = recipe.supersample;
  const int width = light.size().width;
  for (int x = 0; x < width; x += lanes) {
    std::array<Floats, 4> sum;
    for (int c = 0; c < 4; ++c) sum[c] = first ? hn::Zero(df) : load(light.row(c, y) + x);
    const Ints column = hn::Min(hn::Iota(di, x), all(width - 1)) * all(side);
    for (int i = 0; i < side * side; ++i) {
      const auto* const row = reinterpret_cast<const std::int32_t*>(sample.row(y * side + i / side));
      const Pixels pixels =
          side == 1 ? hn::LoadN(di, row + x, width - x) : hn::GatherIndex(di, row + i % side, column);
      const Floats nearness = to_float(hn::ShiftRight<24>(pixels) & all(255)) * all(1.0f / 255);
      const Floats fog = all(recipe.fog) * (all(1.0f) - nearness) * (all(1.0f) - nearness);
      for (int c = 0; c < 3; ++c) {
        const Ints level = hn::ShiftRightSame(pixels, 8 * c) & all(255);
        const Floats own = hn::GatherIndex(df, curves.light.data(), level);
        sum[c] = hn::MulAdd(mixed(own, all(recipe.fog_light[c]), fog), all(recipe.share), sum[c]);
      }
      sum[3] = hn::MulAdd(nearness, all(recipe.share), sum[3]);
    }
    for (int c = 0; c < 4; ++c) hn::StoreU(sum[c], df, light.row(c, y) + x);
  }
  light.extend(y);
}

HWY_INLINE Floats reach_of(Floats blur_px, const BlurPass& pass) {
  const Floats squared = hn::MulSub(blur_px, blur_px, all(pass.finer_px * pass.finer_px));
  return hn::Sqrt(hn::ZeroIfNegative(squared)) * all(1 / static_cast<float>(pass.spacing_px));
}

/// Both row functions of the blur prepare for the `next` pass, and return the row's nearest blur.
float measure_row(const Recipe& recipe, const BlurPass& next, const Planes& from, int y, Planes& to) {
  const int width = from.size().width;
  for (int c = 0; c < 3; ++c) std::copy_n(from.row(c, y), width, to.row(c, y));
  Floats nearest = hn::Zero(df);
  for (int x = 0; x < width; x += lanes) {
    Floats nearness = hn::Zero(df);
    for (int i = 0; i < 9; ++i)
      nearness = hn::Max(nearness, load(from.row(Planes::depth, y + i / 3 - 1) + x + i % 3 - 1));
    const Floats blur_px = all(recipe.blur_px) * (nearness - all(recipe.sharp_nearness));
    hn::StoreU(blur_px, df, to.row(Planes::depth, y) + x);
    hn::StoreU(reach_of(blur_px, next), df, to.row(Planes::reach, y) + x);
    nearest = hn::Max(nearest, blur_px);
  }
  to.extend(y);
  return hn::ReduceMax(df, nearest);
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

/// `nearest_px` is the nearest blur in the rows that the taps read.
float defocus_row(const BlurPass& pass, const BlurPass& next, float nearest_px, const Planes& from, int y,
                  Planes& to) {
  const std::vector<BlurTap>& taps = blur_taps();
  std::vector<const float*> sources;
  sources.reserve(taps.size());
  for (const BlurTap& tap : taps)
    sources.push_back(from.row(0, y + tap.y * pass.spacing_px) + std::ptrdiff_t{tap.x} * pass.spacing_px);
  const std::ptrdiff_t stride = from.stride();
  const float veil_reach = hn::GetLane(reach_of(all(nearest_px), pass));
  const auto read = [&](std::size_t tap, int channel, int x)
                        HWY_ATTR { return load(sources[tap] + channel * stride + x); };

  Floats nearest = hn::Zero(df);
  for (int x = 0; x < from.size().width; x += lanes) {
    const Floats blur_px = read(0, Planes::depth, x);
    const Floats reach = read(0, Planes::reach, x);
    const Floats veil_px = hn::Abs(blur_px) + all(veil_margin * static_cast<float>(pass.spacing_px));
    // Most of a frame needs few of the taps, and has nothing in front to veil it.
    const bool may_be_veiled = !hn::AllFalse(df, all(nearest_px) > veil_px);
    const float widest = std::max(hn::ReduceMax(df, reach), may_be_veiled ? veil_reach : 0) + 0.5f;
    WeightedLight own = WeightedLight::none();
    WeightedLight veil = WeightedLight::none();
    for (std::size_t i = 0; i < taps.size() && taps[i].distance < widest; ++i) {
      const Floats other_px = read(i, Planes::depth, x);
      const Floats other_reach = read(i, Planes::reach, x);
      const Floats lead = all(0.5f - taps[i].distance);
      Floats share = saturated(lead + hn::IfThenElse(other_px > blur_px, hn::Min(reach, other_reach), reach));
      if (const Mask veils = other_px > veil_px; may_be_veiled && !hn::AllFalse(df, veils)) {
        const Floats area = all(std::numbers::pi_v<float>) * hn::Max(other_reach * other_reach, all(1.0f));
        veil.add(sources[i] + x, stride, hn::IfThenElseZero(veils, saturated(lead + other_reach) / area));
        share = hn::IfThenZeroElse(veils, share);
      }
      own.add(sources[i] + x, stride, share);
    }

    const Floats veil_scale = all(1.0f) / hn::Max(veil.weight, all(1.0f));
    const Floats own_scale = hn::ZeroIfNegative(all(1.0f) - veil.weight) / own.weight;
    for (int c = 0; c < 3; ++c)
      hn::StoreU(hn::MulAdd(veil.light[c], veil_scale, own.light[c] * own_scale), df, to.row(c, y) + x);
    const Floats left_px = mixed(hn::Clamp(blur_px, all(-pass.finer_px), all(pass.finer_px)),
                                 all(pass.finer_px), hn::Min(all(8.0f) * veil.weight, all(1.0f)));
    hn::StoreU(left_px, df, to.row(Planes::depth, y) + x);
    hn::StoreU(reach_of(left_px, next), df, to.row(Planes::reach, y) + x);
    nearest = hn::Max(nearest, left_px);
  }
  to.extend(y);
  return hn::ReduceMax(df, nearest);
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

void develop_row(const Recipe& recipe, const Curves& curves, const Planes& light, int y,
                 ImageView<Rgba8> frame) {
  const vec2 centre = (extent_of(frame.size()) - 1.0f) / 2.0f;
  const Floats per_corner = all(1 / std::max(centre.x * centre.x + centre.y * centre.y, 1.0f));
  for (int x = 0; x < frame.width(); x += lanes) {
    const Ints column = hn::Min(hn::Iota(di, x), all(frame.width() - 1));
    const Points offset{.x = to_float(column) - all(centre.x), .y = all(static_cast<float>(y) - centre.y)};
    const Floats outward = hn::MulAdd(offset.x, offset.x, offset.y * offset.y) * per_corner;
    const Floats shade = hn::NegMulAdd(all(recipe.vignette), outward, all(1.0f));
    const Floats bend = hn::MulAdd(all(recipe.distortion), outward, all(1.0f));
    std::array<Floats, 3> colour;
    Floats luminance = hn::Zero(df);
    for (int c = 0; c < 3; ++c) {
      const Floats scale = bend * all((1 - recipe.fringes * static_cast<float>(c) / 2) /
                                      std::max(1 + recipe.distortion, 1.0f));
      const Points at{.x = hn::MulAdd(offset.x, scale, all(centre.x)),
                      .y = hn::MulAdd(offset.y, scale, all(centre.y))};
      colour[c] = (recipe.bends != 0 ? cubic_channel(light, c, at) : load(light.row(c, y) + x)) * shade *
                  shade * all(recipe.gain[c]);
      luminance = hn::MulAdd(colour[c], all(luminance_weights[c]), luminance);
    }

    const Floats turns = hn::MulAdd(to_float(column & all(255)), all(dither_steps.x),
                                    all(static_cast<float>(y % 256) * dither_steps.y));
    const Floats dither = all(dither_levels) * (turns - to_float(truncated(turns)) - all(0.5f));
    Pixels pixels = hn::Zero(di);
    for (int c = 0; c < 3; ++c) {
      const Floats root = hn::Sqrt(saturated(mixed(luminance, colour[c], all(recipe.saturation))));
      const Floats level =
          hn::GatherIndex(df, curves.level.data(), rounded(root * all(Curves::steps - 1.0f)));
      pixels |= hn::ShiftLeftSame(rounded(level + dither), 8 * c);
    }
    store_opaque(pixels, frame, x, y);
  }
}

}  // namespace
}  // namespace oriel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oriel {
namespace {

HWY_EXPORT(add_row);
HWY_EXPORT(measure_row);
HWY_EXPORT(defocus_row);
HWY_EXPORT(develop_row);

/// Room for a vector that starts on the last pixel, and its taps.
int margin_for(const std::vector<BlurPass>& passes) {
  return tile_px + (passes.empty() ? 2 : blur_reach * passes.front().spacing_px);
}

class SimdDarkroom final : public Darkroom {
 public:
  explicit SimdDarkroom(Size frame) : size_(frame) {}

  Result<> add(const Recipe& recipe, const Curves& curves, const Image<Rgba8>& sample, bool first) override {
    if (const int margin_px = margin_for(blur_passes(recipe)); light_.margin_px() < margin_px)
      light_ = Planes(size_, margin_px);
    parallel_for(size_.height,
                 [&](int y) { HWY_DYNAMIC_DISPATCH(add_row)(recipe, curves, sample, first, y, light_); });
    return {};
  }

  Result<> develop(const Recipe& recipe, const Curves& curves, ImageView<Rgba8> frame) override {
    if (const std::vector passes = blur_passes(recipe); !passes.empty()) defocus(recipe, passes);
    parallel_for(size_.height,
                 [&](int y) { HWY_DYNAMIC_DISPATCH(develop_row)(recipe, curves, light_, y, frame); });
    return {};
  }

 private:
  void defocus(const Recipe& recipe, const std::vector<BlurPass>& passes) {
    if (spare_.margin_px() != light_.margin_px()) spare_ = Planes(size_, light_.margin_px());
    std::vector<float> nearest_px(size_.height);
    parallel_for(size_.height, [&](int y) {
      nearest_px[y] = HWY_DYNAMIC_DISPATCH(measure_row)(recipe, passes.front(), light_, y, spare_);
    });
    for (std::size_t index = 0; index < passes.size(); ++index) {
      std::swap(light_, spare_);
      const BlurPass& pass = passes[index];
      const BlurPass& next = passes[std::min(index + 1, passes.size() - 1)];
      const std::vector<float> before = nearest_px;
      parallel_for(size_.height, [&](int y) {
        float around_px = 0;
        for (int j = -blur_reach; j <= blur_reach; ++j)
          around_px = std::max(around_px, before[std::clamp(y + j * pass.spacing_px, 0, size_.height - 1)]);
        nearest_px[y] = HWY_DYNAMIC_DISPATCH(defocus_row)(pass, next, around_px, light_, y, spare_);
      });
    }
    std::swap(light_, spare_);
  }

  Size size_;
  Planes light_;
  Planes spare_;
};

}  // namespace

std::unique_ptr<Darkroom> simd_darkroom(Size frame) { return std::make_unique<SimdDarkroom>(frame); }

}  // namespace oriel
#endif
