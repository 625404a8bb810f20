// sample.hpp for a row of pixels at once. Compiled once for each SIMD target, hence the toggling guard.
#if defined(ORIEL_SAMPLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORIEL_SAMPLE_INL
#undef ORIEL_SAMPLE_INL
#else
#define ORIEL_SAMPLE_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>

#include "render/sample/sample.hpp"

HWY_BEFORE_NAMESPACE();
namespace oriel::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<float, tile_px> df;
inline constexpr hn::RebindToSigned<decltype(df)> di;
inline constexpr hn::Repartition<std::uint8_t, decltype(df)> d8;
inline constexpr hn::Repartition<std::int16_t, decltype(df)> d16;
inline constexpr int lanes = hn::MaxLanes(df);

using Floats = hn::Vec<decltype(df)>;
using Ints = hn::Vec<decltype(di)>;
using Pixels = Ints;                       ///< One Rgba8 in each lane.
using DeepPixels = std::array<Floats, 4>;  ///< The 16-bit levels of each channel, not yet rounded.
template <class Pixel>
using PixelsOf = std::conditional_t<std::same_as<Pixel, Rgba8>, Pixels, DeepPixels>;
using Mask = hn::Mask<decltype(df)>;

inline constexpr int opaque_bits = std::bit_cast<int>(Rgba8{.a = 255});

HWY_INLINE Floats all(float value) { return hn::Set(df, value); }
HWY_INLINE Ints all(int value) { return hn::Set(di, value); }
HWY_INLINE Floats to_float(Ints value) { return hn::ConvertTo(df, value); }
HWY_INLINE Ints truncated(Floats value) { return hn::ConvertInRangeTo(di, value); }
HWY_INLINE Ints rounded(Floats value) { return hn::NearestInt(value); }

struct Points {
  Floats x, y;
};

struct Lines {
  Points origin, slope;

  [[nodiscard]] HWY_INLINE Points at(Floats depth) const {
    return {.x = hn::MulAdd(slope.x, depth, origin.x), .y = hn::MulAdd(slope.y, depth, origin.y)};
  }
};

/// The lines of the pixels from (x, y) to the right.
HWY_INLINE Lines lines_through(const Rays& rays, int x, int y) {
  const mat3& h = rays.origin_from_pixel;
  const Floats column = hn::Iota(df, static_cast<float>(x));
  const auto coordinate = [&](int i) HWY_ATTR {
    return hn::MulAdd(all(h[0][i]), column, all(h[1][i] * static_cast<float>(y) + h[2][i]));
  };
  const Floats scale = all(1.0f) / hn::Max(coordinate(2), all(Rays::least_weight));
  const Points origin{.x = coordinate(0) * scale, .y = coordinate(1) * scale};
  return {.origin = origin,
          .slope = {.x = hn::MulAdd(all(rays.slope_gain), origin.x, all(rays.slope_offset.x)),
                    .y = hn::MulAdd(all(rays.slope_gain), origin.y, all(rays.slope_offset.y))}};
}

/// A scene as the kernels read it. A layer is named by the index of its first texel.
struct Texels {
  explicit Texels(const LayeredImage& scene)
      : colour(scene.colour.row(0)),
        nearness(scene.nearness.row(0)),
        width(scene.size.width),
        per_layer(static_cast<int>(scene.size.area())),
        count(per_layer * scene.layer_count()),
        last(scene.size.width - 1 - guard_px, scene.size.height - 1 - guard_px),
        farthest(scene.depth.farthest),
        depth_per_nearness(scene.depth.span() / max_nearness),
        deep(scene.deep.pixels().data()),
        see_through(scene.see_through) {}

  const Rgba8* colour;
  const Nearness* nearness;
  int width;
  int per_layer;
  int count;  ///< Of all the layers.
  vec2 last;
  float farthest;
  float depth_per_nearness;
  const Rgba16* deep;
  bool see_through;
};

HWY_INLINE Points guarded(const Texels& texels, Points at) {
  const Floats first = all(float{guard_px - 1});
  return {.x = hn::Min(hn::Max(at.x, first), all(texels.last.x)),
          .y = hn::Min(hn::Max(at.y, first), all(texels.last.y))};
}

struct Cells {
  Ints index;
  Points fraction;
  Floats fade;
};

HWY_INLINE Cells cells_at(const Texels& texels, Ints layer, Points at) {
  const Points inside = guarded(texels, at);
  const Ints x = truncated(inside.x);
  const Ints y = truncated(inside.y);
  const Floats excess = hn::Max(hn::AbsDiff(at.x, inside.x), hn::AbsDiff(at.y, inside.y));
  return {.index = hn::MulAdd(y, all(texels.width), x + layer),
          .fraction = {.x = inside.x - to_float(x), .y = inside.y - to_float(y)},
          .fade = hn::ZeroIfNegative(all(1.0f) - excess)};
}

HWY_INLINE Ints nearest_index(const Texels& texels, Points at) {
  const Points inside = guarded(texels, at);
  return hn::MulAdd(truncated(inside.y + all(0.5f)), all(texels.width), truncated(inside.x + all(0.5f)));
}

/// The nearness at each index in the low half of a lane, and its right neighbour's in the high half.
HWY_INLINE Ints depth_pairs(const Nearness* nearness, Ints index) {
  return hn::GatherOffset(di, reinterpret_cast<const std::int32_t*>(nearness), index + index);
}
HWY_INLINE Floats left_of(Ints pairs) { return to_float(pairs & all(0xFFFF)); }
HWY_INLINE Floats right_of(Ints pairs) { return to_float(hn::ShiftRight<16>(pairs) & all(0xFFFF)); }

HWY_INLINE Floats nearest_depth(const Texels& texels, int layer, Points at) {
  return left_of(depth_pairs(texels.nearness + layer, nearest_index(texels, at)));
}

struct DepthPlanes {
  Floats nearness;
  Points gradient;
};

/// Through a cell's upper two corners and its lower two.
HWY_INLINE DepthPlanes plane_through(const std::array<Floats, 4>& corners, Points fraction) {
  const Floats down_left = corners[2] - corners[0];
  const Floats down_right = corners[3] - corners[1];
  const Floats left = hn::MulAdd(down_left, fraction.y, corners[0]);
  const Floats across = hn::MulAdd(down_right, fraction.y, corners[1]) - left;
  return {.nearness = hn::MulAdd(across, fraction.x, left),
          .gradient = {.x = across, .y = hn::MulAdd(down_right - down_left, fraction.x, down_left)}};
}

HWY_INLINE DepthPlanes linear_depth(const Texels& texels, Ints layer, Points at) {
  const Cells cells = cells_at(texels, layer, at);
  const Ints upper = depth_pairs(texels.nearness, cells.index);
  const Ints lower = depth_pairs(texels.nearness + texels.width, cells.index);
  return plane_through({left_of(upper), right_of(upper), left_of(lower), right_of(lower)}, cells.fraction);
}

// Colour is filtered without gathers. One 128-bit block holds a pixel's four taps of one row, and then
// its four channels, so a vector filters a quarter of the pixels in one go.

/// Block b of the result is the 16 bytes from `row + index[4 * b]`.
template <class D, class Pixel>
HWY_INLINE hn::Vec<D> load_blocks(D d, const Pixel* row, const std::int32_t* index) {
  if constexpr (hn::MaxLanes(D()) == 16) {
    return hn::LoadU(d, reinterpret_cast<const std::uint8_t*>(row + index[0]));
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_blocks(half, row, index + hn::MaxLanes(half) / 4),
                       load_blocks(half, row, index));
  }
}

/// Each channel of taps `2 * pair` and `2 * pair + 1` side by side, as signed numbers less `tap_bias`.
HWY_INLINE hn::Vec<decltype(d16)> tap_pairs(const Rgba8* row, const std::int32_t* index, int pair) {
  constexpr std::uint8_t z = 0x80;  // Selects zero.
  const std::array channels{
      hn::Dup128VecFromValues(d8, 0, z, 4, z, 1, z, 5, z, 2, z, 6, z, 3, z, 7, z),
      hn::Dup128VecFromValues(d8, 8, z, 12, z, 9, z, 13, z, 10, z, 14, z, 11, z, 15, z)};
  return hn::BitCast(d16, hn::TableLookupBytesOr0(load_blocks(d8, row, index), channels[pair]));
}

HWY_INLINE hn::Vec<decltype(d16)> tap_pairs(const Rgba16* row, const std::int32_t* index, int pair) {
  const auto channels = hn::Dup128VecFromValues(d8, 0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15);
  return hn::BitCast(d16, hn::TableLookupBytes(load_blocks(d8, row + 2 * pair, index), channels)) ^
         hn::SignBit(d16);
}

template <class Pixel>
inline constexpr int tap_bias = std::same_as<Pixel, Rgba8> ? 0 : 1 << 15;

inline constexpr float weight_unit = 16384;

/// In the low half of each lane. Floats of this size have no fraction, so adding one rounds, and leaves the
/// whole number in the last bits.
HWY_INLINE Ints fixed_point(Floats value, float unit) {
  return hn::BitCast(di, hn::MulAdd(value, all(unit), all(0x1.8p23f)));
}

/// Two weights in fixed point, side by side in each lane.
HWY_INLINE Ints weight_pairs(Floats first, Floats second) {
  return (fixed_point(first, weight_unit) & all(0xFFFF)) |
         hn::ShiftLeft<16>(fixed_point(second, weight_unit));
}

/// `Taps` weights along each axis. Those across are paired, and those down undo their fixed point.
template <int Taps>
struct Filter {
  std::array<Ints, Taps / 2> across;
  std::array<Floats, Taps> down;
};

/// For lane `Lane` of each block: its colour weight for three channels, and its alpha weight for the fourth.
template <int Lane, bool WithAlpha, class V>
HWY_INLINE V spread(V colour_weight, V alpha_weight) {
  if constexpr (!WithAlpha) return hn::Broadcast<Lane>(colour_weight);
  const auto is_alpha = hn::RebindMask(hn::DFromV<V>(), hn::Dup128MaskFromMaskBits(di, 0b1000));
  return hn::IfThenElse(is_alpha, hn::Broadcast<Lane>(alpha_weight), hn::Broadcast<Lane>(colour_weight));
}

/// Filters lane `Lane` of each block into that block's four channels. The weights across add up to 1.
template <int Lane, bool WithAlpha, int Taps, class Pixel>
HWY_INLINE Floats filter_lane(const Pixel* first_row, int width, const std::int32_t* index,
                              const Filter<Taps>& colour, const Filter<Taps>& alpha) {
  Floats sum = all(std::same_as<Pixel, Rgba8> ? 0.5f : 0.0f);
  HWY_UNROLL(4)
  for (int j = 0; j < Taps; ++j) {
    Ints row = all(tap_bias<Pixel> * static_cast<int>(weight_unit));
    for (int i = 0; i < Taps / 2; ++i)
      row += hn::WidenMulPairwiseAdd(
          di, tap_pairs(first_row + std::ptrdiff_t{j} * width, index + Lane, i),
          hn::BitCast(d16, spread<Lane, WithAlpha>(colour.across[i], alpha.across[i])));
    sum = hn::MulAdd(to_float(row), spread<Lane, WithAlpha>(colour.down[j], alpha.down[j]), sum);
  }
  return sum;
}

/// A block's channels as the bytes of its lane `Lane`, with the other lanes zero.
template <int Lane>
HWY_INLINE Pixels packed_into(Floats channels) {
  const Ints levels = hn::Min(hn::Max(truncated(channels), hn::Zero(di)), all(255));
  const auto place = [](int lane) { return lane == Lane ? 0x0C080400 : static_cast<int>(0x80808080); };
  return hn::TableLookupBytesOr0(levels, hn::Dup128VecFromValues(di, place(0), place(1), place(2), place(3)));
}

/// From a pixel in each block of four vectors, to a channel in each vector.
HWY_INLINE DeepPixels transposed(Floats a, Floats b, Floats c, Floats d) {
  const auto level = [](Floats value) HWY_ATTR { return hn::Clamp(value, hn::Zero(df), all(65535.0f)); };
  const Floats low_ac = hn::InterleaveLower(df, a, c);
  const Floats low_bd = hn::InterleaveLower(df, b, d);
  const Floats high_ac = hn::InterleaveUpper(df, a, c);
  const Floats high_bd = hn::InterleaveUpper(df, b, d);
  return {level(hn::InterleaveLower(df, low_ac, low_bd)), level(hn::InterleaveUpper(df, low_ac, low_bd)),
          level(hn::InterleaveLower(df, high_ac, high_bd)), level(hn::InterleaveUpper(df, high_ac, high_bd))};
}

template <bool WithAlpha, class Pixel, int Taps>
HWY_INLINE PixelsOf<Pixel> filtered(const Texels& texels, Ints cell, const Filter<Taps>& colour,
                                    const Filter<Taps>& alpha) {
  HWY_ALIGN std::array<std::int32_t, lanes> index;
  hn::Store(cell - all((Taps / 2 - 1) * (texels.width + 1)), di, index.data());
  // Otherwise the compiler pulls each index out of the vector, which is slower than loading it.
  HWY_FENCE;
  const int width = texels.width;
  if constexpr (std::same_as<Pixel, Rgba8>) {
    return packed_into<0>(filter_lane<0, WithAlpha>(texels.colour, width, index.data(), colour, alpha)) |
           packed_into<1>(filter_lane<1, WithAlpha>(texels.colour, width, index.data(), colour, alpha)) |
           packed_into<2>(filter_lane<2, WithAlpha>(texels.colour, width, index.data(), colour, alpha)) |
           packed_into<3>(filter_lane<3, WithAlpha>(texels.colour, width, index.data(), colour, alpha));
  } else {
    return transposed(filter_lane<0, WithAlpha>(texels.deep, width, index.data(), colour, alpha),
                      filter_lane<1, WithAlpha>(texels.deep, width, index.data(), colour, alpha),
                      filter_lane<2, WithAlpha>(texels.deep, width, index.data(), colour, alpha),
                      filter_lane<3, WithAlpha>(texels.deep, width, index.data(), colour, alpha));
  }
}

HWY_INLINE Floats channel_of(Pixels pixels, int c) {
  return to_float(hn::ShiftRightSame(pixels, 8 * c) & all(255));
}
HWY_INLINE Floats channel_of(const DeepPixels& pixels, int c) { return pixels[c]; }

/// Of the first layer. Only a deep scene's alpha means anything.
template <class Pixel>
HWY_INLINE PixelsOf<Pixel> linear_sample(const Texels& texels, Points at) {
  const Cells cells = cells_at(texels, hn::Zero(di), at);
  const Points f = cells.fraction;
  const Floats unit = all(1 / weight_unit);
  const Floats scale = cells.fade * unit;
  const Filter<2> colour{.across = {weight_pairs(all(1.0f) - f.x, f.x)},
                         .down = {scale - scale * f.y, scale * f.y}};
  const Filter<2> alpha{.across = colour.across, .down = {unit - unit * f.y, unit * f.y}};
  return filtered<std::same_as<Pixel, Rgba16>, Pixel>(texels, cells.index, colour, alpha);
}

HWY_INLINE std::array<Floats, 4> cubic_weights(Floats f) {
  const Floats dip = hn::MulSub(f, f, f);
  const Floats w0 = dip * hn::NegMulAdd(all(0.5f), f, all(0.5f + cubic_sharpening));
  const Floats w3 = dip * hn::MulAdd(all(0.5f), f, all(cubic_sharpening));
  const Floats w2 = hn::NegMulAdd(all(2.0f), w3, f + w0);
  return {w0, all(1.0f) - w0 - w2 - w3, w2, w3};
}

/// Without `WithAlpha` the result's alpha means nothing.
template <bool WithAlpha, class Pixel>
HWY_INLINE PixelsOf<Pixel> cubic_sample(const Texels& texels, Ints layer, Points at) {
  const Cells cells = cells_at(texels, layer, at);
  const Points f = cells.fraction;
  std::array x = cubic_weights(f.x);
  if constexpr (std::same_as<Pixel, Rgba16>) {
    // In 16 bits it would show if the rounded weights did not add up.
    for (const int i : {0, 2, 3}) x[i] = to_float(rounded(x[i] * all(weight_unit))) * all(1 / weight_unit);
    x[1] = all(1.0f) - x[0] - x[2] - x[3];
  }
  const std::array y = cubic_weights(f.y);
  const Floats zero = hn::Zero(df);
  const Floats unit = all(1 / weight_unit);
  const Floats scale = cells.fade * unit;
  const Filter<4> colour{.across = {weight_pairs(x[0], x[1]), weight_pairs(x[2], x[3])},
                         .down = {scale * y[0], scale * y[1], scale * y[2], scale * y[3]}};
  const Filter<4> alpha{.across = {weight_pairs(zero, all(1.0f) - f.x), weight_pairs(f.x, zero)},
                        .down = {zero, unit - unit * f.y, unit * f.y, zero}};
  return filtered<WithAlpha, Pixel>(texels, cells.index, colour, alpha);
}

HWY_INLINE std::array<Floats, 4> gathered(const Rgba8* texels, Ints index) {
  const Pixels pixels = hn::GatherIndex(di, reinterpret_cast<const std::int32_t*>(texels), index);
  return {channel_of(pixels, 0), channel_of(pixels, 1), channel_of(pixels, 2), channel_of(pixels, 3)};
}

HWY_INLINE std::array<Floats, 4> gathered(const Rgba16* texels, Ints index) {
  const auto* const words = reinterpret_cast<const std::int32_t*>(texels);
  const Ints low = hn::GatherIndex(di, words, index + index);
  const Ints high = hn::GatherIndex(di, words + 1, index + index);
  return {left_of(low), right_of(low), left_of(high), right_of(high)};
}

/// Turns the channels of a cubic sample into those of an outline's.
template <class Pixel>
HWY_INLINE void weigh_by_alpha(const Texels& texels, Ints layer, Points at, std::array<Floats, 4>& sample) {
  const Cells cells = cells_at(texels, layer, at);
  const Points f = cells.fraction;
  const Pixel* const first = std::get<const Pixel*>(std::pair(texels.colour, texels.deep));
  std::array<Floats, 3> straight{hn::Zero(df), hn::Zero(df), hn::Zero(df)};
  std::array<Floats, 3> weighed = straight;
  Floats alpha = hn::Zero(df);
  for (int i = 0; i < 4; ++i) {
    const std::array texel = gathered(first + i / 2 * texels.width + i % 2, cells.index);
    const Floats weight = (i % 2 == 0 ? all(1.0f) - f.x : f.x) * (i / 2 == 0 ? all(1.0f) - f.y : f.y);
    alpha = hn::MulAdd(weight, texel[3], alpha);
    for (int c = 0; c < 3; ++c) {
      straight[c] = hn::MulAdd(weight, texel[c], straight[c]);
      weighed[c] = hn::MulAdd(weight * texel[3], texel[c], weighed[c]);
    }
  }
  const Floats gain = all(1.0f) / hn::Max(alpha, all(1e-6f));
  for (int c = 0; c < 3; ++c)
    sample[c] = hn::Clamp(hn::MulAdd(cells.fade, hn::MulSub(weighed[c], gain, straight[c]), sample[c]),
                          hn::Zero(df), all(top_level<Pixel>));
}

/// Writes a word for each pixel from (x, y) to the right, as far as the plane goes.
template <class Word>
HWY_INLINE void store_words(Ints words, ImageView<Word> plane, int x, int y) {
  auto* const to = reinterpret_cast<std::int32_t*>(plane.row(y) + x);
  if (x + lanes <= plane.width()) {
    hn::StoreU(words, di, to);
  } else {
    hn::StoreN(words, di, to, plane.width() - x);
  }
}

HWY_INLINE void store_opaque(Pixels pixels, ImageView<Rgba8> frame, int x, int y) {
  store_words(pixels | all(opaque_bits), frame, x, y);
}

HWY_INLINE void store_deep(const DeepPixels& pixels, ImageView<Rgba16> frame, int x, int y) {
  const Ints low = rounded(pixels[0]) | hn::ShiftLeft<16>(rounded(pixels[1]));
  const Ints high = rounded(pixels[2]) | hn::ShiftLeft<16>(rounded(pixels[3]));
  Rgba16* const to = frame.row(y) + x;
  if (x + lanes <= frame.width()) {
    hn::StoreInterleaved2(low, high, di, reinterpret_cast<std::int32_t*>(to));
  } else {
    std::array<std::int32_t, 2 * lanes> words;
    hn::StoreInterleaved2(low, high, di, words.data());
    hwy::CopyBytes(words.data(), to, (frame.width() - x) * sizeof(Rgba16));
  }
}

HWY_INLINE void store_colour(const Texels& /*texels*/, Pixels pixels, const HostPixels& frame, int x, int y) {
  store_opaque(pixels, frame.colour, x, y);
}

HWY_INLINE void store_colour(const Texels& texels, DeepPixels pixels, const HostPixels& frame, int x, int y) {
  if (!texels.see_through) pixels[3] = all(65535.0f);
  store_deep(pixels, frame.deep, x, y);
}

HWY_INLINE Pixels with_holes(Pixels pixels, Mask holes) {
  return hn::IfThenElse(hn::RebindMask(di, holes), all(std::bit_cast<int>(hole_colour)), pixels);
}

HWY_INLINE DeepPixels with_holes(DeepPixels pixels, Mask holes) {
  const glm::vec4 levels = 65535.0f * levels_of(hole_colour);
  for (int c = 0; c < 4; ++c) pixels[c] = hn::IfThenElse(holes, all(levels[c]), pixels[c]);
  return pixels;
}

template <class Colours>
HWY_INLINE void store_pixels(const Texels& texels, const Colours& pixels, Floats nearness,
                             const HostPixels& frame, int x, int y) {
  store_colour(texels, pixels, frame, x, y);
  if (frame.has_depth())
    store_words(hn::BitCast(di, hn::MulAdd(nearness, all(texels.depth_per_nearness), all(texels.farthest))),
                frame.inverse_depth, x, y);
}

/// For colours that were taken from the first layer at `at`.
template <class Colours>
HWY_INLINE void store_texels(const Texels& texels, const Colours& pixels, Points at, const HostPixels& frame,
                             int x, int y) {
  store_pixels(texels, pixels,
               frame.has_depth() ? linear_depth(texels, hn::Zero(di), at).nearness : all(0.0f), frame, x, y);
}

}  // namespace oriel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
