#include <numbers>

#include "prepare/stereo/alignment.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "prepare/stereo/aligned.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oriel::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Channels = hn::CappedTag<float, 4>;
constexpr Channels channels;
constexpr hn::Rebind<std::int32_t, Channels> whole_channels;
constexpr hn::Rebind<std::uint8_t, Channels> byte_channels;
constexpr int lanes = static_cast<int>(hn::MaxLanes(channels));

constexpr int taps = 6;
constexpr int phases = 64;
using Weights = std::array<float, taps>;

std::array<Weights, phases> lanczos_table() {
  constexpr float pi = std::numbers::pi_v<float>;
  const auto sinc = [](float x) { return x == 0 ? 1 : std::sin(pi * x) / (pi * x); };
  std::array<Weights, phases> table{};
  for (int phase = 0; phase < phases; ++phase) {
    float sum = 0;
    for (int tap = 0; tap < taps; ++tap) {
      const float x = static_cast<float>(tap - 2) - static_cast<float>(phase) / phases;
      sum += table[phase][tap] = sinc(x) * sinc(x / 3);
    }
    for (float& weight : table[phase]) weight /= sum;
  }
  return table;
}

/// The first tap for a position, and its phase.
HWY_INLINE std::pair<int, int> first_tap(float position) {
  const int steps = rounded(position * phases);
  const int phase = steps & (phases - 1);
  return {(steps - phase) / phases - 2, phase};
}

/// The turn is so slight that columns and then rows can each be resampled alone.
void align_row(ImageView<const Rgba8> right, const EyeAlignment& given, bool wraps, int y, Rgba8* result) {
  static const std::array table = lanczos_table();
  const EyeAlignment alignment = given;
  const Size size = right.size();
  const float shift_px = alignment.shift.x * extent_of(size).x;
  std::vector<vec2> places(size.width);
  for (int x = 0; x < size.width; ++x)
    places[x] = {alignment.source_of(vec2(x, y), size).x,
                 alignment.source_of(vec2(static_cast<float>(x) - shift_px, y), size).y};

  std::vector<float> row(std::size_t{4} * size.width);
  for (int x = 0; x < size.width; ++x) {
    const auto [first, phase] = first_tap(places[x].y);
    for (int channel = 0; channel < 4; channel += lanes) {
      auto sum = hn::Zero(channels);
      for (int tap = 0; tap < taps; ++tap) {
        const auto* const pixel =
            reinterpret_cast<const std::uint8_t*>(&right(x, std::clamp(first + tap, 0, size.height - 1)));
        const auto levels =
            hn::ConvertTo(channels, hn::PromoteTo(whole_channels, hn::LoadU(byte_channels, pixel + channel)));
        sum = hn::MulAdd(levels, hn::Set(channels, table[phase][tap]), sum);
      }
      hn::StoreU(sum, channels, &row[4 * x + channel]);
    }
  }

  const std::array gain{alignment.gain.r, alignment.gain.g, alignment.gain.b, 1.0f};
  const auto column = [&](int i) {
    if (i >= 0 && i < size.width) return i;
    return wraps ? (i % size.width + size.width) % size.width : std::clamp(i, 0, size.width - 1);
  };
  for (int x = 0; x < size.width; ++x) {
    const auto [first, phase] = first_tap(places[x].x);
    for (int channel = 0; channel < 4; channel += lanes) {
      auto sum = hn::Zero(channels);
      for (int tap = 0; tap < taps; ++tap)
        sum = hn::MulAdd(hn::LoadU(channels, &row[4 * column(first + tap) + channel]),
                         hn::Set(channels, table[phase][tap]), sum);
      hn::StoreU(
          hn::DemoteTo(byte_channels, hn::NearestInt(hn::Mul(sum, hn::LoadU(channels, &gain[channel])))),
          byte_channels, reinterpret_cast<std::uint8_t*>(result + x) + channel);
    }
  }
}

}  // namespace
}  // namespace oriel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oriel {

HWY_EXPORT(align_row);

Image<Rgba8> aligned(ImageView<const Rgba8> right, const EyeAlignment& alignment, bool wraps) {
  Image<Rgba8> result(right.size());
  parallel_for(right.height(),
               [&](int y) { HWY_DYNAMIC_DISPATCH(align_row)(right, alignment, wraps, y, result.row(y)); });
  return result;
}

}  // namespace oriel
#endif
