#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace oriel {

/// Both from 0 to 1.
[[nodiscard]] inline float linear_from_srgb(float code) {
  return code <= 0.04045f ? code / 12.92f : std::pow((code + 0.055f) / 1.055f, 2.4f);
}

[[nodiscard]] inline std::uint8_t srgb8_from_linear(float light) {
  const float code = light <= 0.0031308f ? 12.92f * light : 1.055f * std::pow(light, 1 / 2.4f) - 0.055f;
  return static_cast<std::uint8_t>(std::lround(255 * std::clamp(code, 0.f, 1.f)));
}

}  // namespace oriel
