#pragma once

#include <glm/common.hpp>

#include "core/srgb.hpp"
#include "view/camera.hpp"

namespace oriel {

/// Of linear light with the primaries of sRGB.
inline constexpr vec3 luminance_weights{0.2126f, 0.7152f, 0.0722f};

[[nodiscard]] inline vec3 linear_from_srgb(vec3 code) {
  return {linear_from_srgb(code.r), linear_from_srgb(code.g), linear_from_srgb(code.b)};
}

[[nodiscard]] inline vec3 linear_colour(Rgba8 colour) {
  return linear_from_srgb(vec3(colour.r, colour.g, colour.b) / 255.f);
}

/// From sRGB written as 0xRRGGBB.
[[nodiscard]] inline vec3 linear_colour(unsigned hex) {
  return linear_from_srgb(vec3(hex >> 16 & 255, hex >> 8 & 255, hex & 255) / 255.f);
}

[[nodiscard]] inline Rgba8 encoded_colour(vec3 light, float alpha = 1) {
  return {.r = srgb8_from_linear(light.r),
          .g = srgb8_from_linear(light.g),
          .b = srgb8_from_linear(light.b),
          .a = static_cast<std::uint8_t>(std::lround(255 * glm::clamp(alpha, 0.f, 1.f)))};
}

}  // namespace oriel
