#include "prepare/patch_cost.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "prepare/patch_cost.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oriel::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

int weighted_squares(const PatchTarget& target, const Rgba8* corner, std::ptrdiff_t stride) {
  constexpr std::size_t row_values = std::size_t{patch_px} * 4;
  const hn::CappedTag<std::int16_t, row_values> d16;
  const hn::Rebind<std::uint8_t, decltype(d16)> d8;
  const hn::Repartition<std::int32_t, decltype(d16)> d32;
  auto sum = hn::Zero(d32);
  for (int y = 0; y < patch_px; ++y) {
    const auto* const row = reinterpret_cast<const std::uint8_t*>(corner + y * stride);
    for (std::size_t i = 0; i < row_values; i += hn::Lanes(d16)) {
      const std::size_t index = y * row_values + i;
      const auto difference =
          hn::Sub(hn::PromoteTo(d16, hn::LoadU(d8, row + i)), hn::Load(d16, &target.levels[index]));
      const auto weighted = hn::Mul(difference, hn::Load(d16, &target.weights[index]));
      sum = hn::Add(sum, hn::WidenMulPairwiseAdd(d32, difference, weighted));
    }
  }
  return hn::ReduceSum(d32, sum);
}

}  // namespace
}  // namespace oriel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oriel {

HWY_EXPORT(weighted_squares);

int patch_cost(const PatchTarget& target, const Rgba8* corner, std::ptrdiff_t stride) {
  return HWY_DYNAMIC_DISPATCH(weighted_squares)(target, corner, stride);
}

}  // namespace oriel
#endif
