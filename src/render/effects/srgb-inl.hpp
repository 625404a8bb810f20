// The curve of sRGB, close enough for 8 bits and with no table, since a gather costs several times as much.
// Compiled once for each SIMD target, hence the toggling guard.
#if defined(ORIEL_SRGB_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORIEL_SRGB_INL
#undef ORIEL_SRGB_INL
#else
#define ORIEL_SRGB_INL
#endif

#include <hwy/highway.h>

#include <array>

#include "render/sample/sample-inl.hpp"

// Above the curve's straight toe, each polynomial is the minimax fit for the error in levels.

HWY_BEFORE_NAMESPACE();
namespace oriel::HWY_NAMESPACE {

inline constexpr float srgb_toe_light = 0.0031308f;
inline constexpr float srgb_toe_levels = 255 * 12.92f;  ///< For each unit of light.

/// The highest power comes first.
template <std::size_t Count>
HWY_INLINE Floats polynomial(const std::array<float, Count>& factors, Floats x) {
  Floats sum = all(factors[0]);
  for (std::size_t i = 1; i < Count; ++i) sum = hn::MulAdd(sum, x, all(factors[i]));
  return sum;
}

/// Of whole levels from 0 to 255, to within a hundredth of one.
HWY_INLINE Floats srgb_light(Floats level) {
  constexpr std::array fit{-3.1026788e-16f, 2.9353207e-13f, -1.26177e-10f, 4.6312053e-08f,
                           7.6756342e-06f,  0.00013488604f, 0.00087528449f};
  return hn::IfThenElse(level < all(srgb_toe_light * srgb_toe_levels), level * all(1 / srgb_toe_levels),
                        polynomial(fit, level));
}

/// From 0 to 255, to within a twentieth, for light from 0 to 1.
HWY_INLINE Floats srgb_level(Floats light) {
  constexpr std::array fit{470.24307f, -1927.3156f, 3275.3652f, -3012.4248f,
                           1664.8119f, -618.60095f, 414.1041f,  -11.164807f};
  return hn::IfThenElse(light < all(srgb_toe_light), light * all(srgb_toe_levels),
                        polynomial(fit, hn::Sqrt(light)));
}

}  // namespace oriel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
