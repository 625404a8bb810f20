#include "io/video/yuv.hpp"

#include <cassert>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/video/yuv.cpp"
#include <hwy/foreach_target.h>  // Before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oriel::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using namespace bt709;

#if HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE || HWY_TARGET_IS_SVE || HWY_IS_BIG_ENDIAN

int convert_blocks(ImageView<const Rgba8> /*rgb*/, const Yuv420View& /*yuv*/, int x, int /*y*/) { return x; }

#else

constexpr hn::ScalableTag<std::int32_t> d32;
constexpr hn::Repartition<std::int16_t, decltype(d32)> d16;
using Ints = hn::Vec<decltype(d32)>;

/// A pixel a lane, as two pairs of 16-bit channels, so that one multiply-add weighs two channels.
struct Pixels {
  Ints rb, ga;
};

HWY_INLINE Pixels load(const Rgba8* pixels) {
  const hn::Repartition<std::uint8_t, decltype(d32)> d8;
  const Ints packed = hn::BitCast(d32, hn::LoadU(d8, reinterpret_cast<const std::uint8_t*>(pixels)));
  const Ints mask = hn::Set(d32, 0x00FF00FF);
  return {.rb = hn::And(packed, mask), .ga = hn::And(hn::ShiftRight<8>(packed), mask)};
}

HWY_INLINE Pixels add(Pixels a, Pixels b) { return {.rb = hn::Add(a.rb, b.rb), .ga = hn::Add(a.ga, b.ga)}; }

HWY_INLINE void store(const Weights& weights, Pixels pixels, std::uint8_t* plane) {
  const auto weigh = [](Ints pair, int low, int high) HWY_ATTR {
    const Ints factors = hn::Set(d32, high * 0x10000 + (low & 0xFFFF));
    return hn::WidenMulPairwiseAdd(d32, hn::BitCast(d16, pair), hn::BitCast(d16, factors));
  };
  const Ints sum = hn::Add(weigh(pixels.rb, weights.r, weights.b), weigh(pixels.ga, weights.g, 0));
  const Ints level = hn::ShiftRightSame(hn::Add(sum, hn::Set(d32, weights.bias())), weights.shift);
  const hn::Rebind<std::uint8_t, decltype(d32)> d8;
  hn::StoreU(hn::DemoteTo(d8, level), d8, plane);
}

/// `convert_block` for as many whole vectors as fit from `x` > 0 on. Returns the first column left over.
int convert_blocks(ImageView<const Rgba8> rgb, const Yuv420View& yuv, int x, int y) {
  constexpr int lanes = static_cast<int>(hn::MaxLanes(d32));
  const Rgba8* const top = rgb.row(y);
  const Rgba8* const bottom = rgb.row(y + 1);
  std::uint8_t* const y_top = yuv.y.row(y);
  std::uint8_t* const y_bottom = yuv.y.row(y + 1);
  std::uint8_t* const cb = yuv.cb.row(y / 2);
  std::uint8_t* const cr = yuv.cr.row(y / 2);

  // Stores luma, and returns each column plus the one to its left: two such sums make 1 2 1.
  const auto columns = [&](int at) HWY_ATTR {
    const Pixels upper = load(top + at);
    const Pixels lower = load(bottom + at);
    store(luma, upper, y_top + at);
    store(luma, lower, y_bottom + at);
    return add(add(upper, lower), add(load(top + at - 1), load(bottom + at - 1)));
  };
  const auto add_pairs = [](Ints first, Ints second) HWY_ATTR {
    return hn::Add(hn::ConcatEven(d32, second, first), hn::ConcatOdd(d32, second, first));
  };
  for (; x + 2 * lanes <= rgb.width(); x += 2 * lanes) {
    const Pixels first = columns(x);
    const Pixels second = columns(x + lanes);
    const Pixels filtered{.rb = add_pairs(first.rb, second.rb), .ga = add_pairs(first.ga, second.ga)};
    store(blue_difference, filtered, cb + x / 2);
    store(red_difference, filtered, cr + x / 2);
  }
  return x;
}

#endif

void convert_image(ImageView<const Rgba8> rgb, const Yuv420View& yuv) {
  for (int y = 0; y < rgb.height(); y += 2) {
    convert_block(rgb, yuv, 0, y);
    for (int x = convert_blocks(rgb, yuv, 2, y); x < rgb.width(); x += 2) convert_block(rgb, yuv, x, y);
  }
}

}  // namespace
}  // namespace oriel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oriel {

HWY_EXPORT(convert_image);

void to_yuv420(ImageView<const Rgba8> rgb, const Yuv420View& yuv) {
  assert(rgb.size() == yuv.y.size() && rgb.width() % 2 == 0 && rgb.height() % 2 == 0);
  HWY_DYNAMIC_DISPATCH(convert_image)(rgb, yuv);
}

}  // namespace oriel
#endif
