#pragma once

#include <glm/common.hpp>
#include <glm/vec4.hpp>
#include <limits>

#include "oriel/colour.hpp"
#include "oriel/image.hpp"

// What pixels of 8 and of 16 bits have in common.

namespace oriel {

template <class Pixel>
inline constexpr float top_level = std::numeric_limits<decltype(Pixel::r)>::max();

/// The 16-bit levels in one of 8 bits.
inline constexpr int deep_levels = 65535 / 255;

/// From 0 to 1.
template <class Pixel>
[[nodiscard]] glm::vec4 levels_of(Pixel pixel) {
  return glm::vec4(pixel.r, pixel.g, pixel.b, pixel.a) * (1 / top_level<Pixel>);
}

template <class Pixel>
[[nodiscard]] Pixel pixel_of(glm::vec4 levels) {
  const glm::vec<4, decltype(Pixel::r)> whole(glm::clamp(levels, 0.0f, 1.0f) * top_level<Pixel> + 0.5f);
  return {whole.r, whole.g, whole.b, whole.a};
}

[[nodiscard]] constexpr Rgba16 widened(Rgba8 p) {
  const auto wide = [](int level) { return static_cast<std::uint16_t>(level * deep_levels); };
  return {wide(p.r), wide(p.g), wide(p.b), wide(p.a)};
}

[[nodiscard]] constexpr Rgba8 narrowed(Rgba16 p) {
  const auto narrow = [](int level) {
    return static_cast<std::uint8_t>((level + deep_levels / 2) / deep_levels);
  };
  return {narrow(p.r), narrow(p.g), narrow(p.b), narrow(p.a)};
}

[[nodiscard]] Image<Rgba16> widened(ImageView<const Rgba8> picture);
[[nodiscard]] Image<Rgba8> narrowed(ImageView<const Rgba16> picture);

/// All but opaque sRGB of 8 bits is read, prepared and drawn in 16.
[[nodiscard]] inline bool is_deep(const PixelFormat& format) { return format != PixelFormat(); }

/// Pixels of 16 bits that someone else owns, if there are any.
struct DeepView {
  ImageView<const Rgba16> pixels;
  ColourSpace space = ColourSpace::srgb;

  [[nodiscard]] bool empty() const { return pixels.width() == 0; }
};

/// Carries what is known smoothly on over the rest. The fourth number is a weight from 0 to 1, by which the
/// others have been multiplied; it ends as 1, unless nothing is known. This is the pull and push of Gortler
/// and others, "The Lumigraph" (1996).
void bleed(Image<glm::vec4>& weighted);

/// Gives what is transparent the colour of what is near it, so that no filter brings in a fringe.
void bleed(ImageView<Rgba16> picture);

}  // namespace oriel
