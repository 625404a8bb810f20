#pragma once

#include <algorithm>
#include <cstdlib>
#include <glm/common.hpp>
#include <glm/vec3.hpp>
#include <random>

#include "oriel/image.hpp"

// Making small pictures, and comparing them.

namespace oriel::test {

/// Seeded numbers that, unlike the standard distributions, are the same with every library.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  float operator()(float least, float most) {
    return least + (most - least) * static_cast<float>(engine_() >> 8) / (1 << 24);
  }

 private:
  std::mt19937 engine_;
};

template <class ValueAt>
auto generated(Size size, const ValueAt& value_at) {
  Image<decltype(value_at(0, 0))> image(size);
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x) image(x, y) = value_at(x, y);
  return image;
}

inline glm::vec3 colour_of(Rgba8 pixel) { return {pixel.r, pixel.g, pixel.b}; }

inline Rgba8 pixel_of(glm::vec3 colour) {
  const glm::vec<3, std::uint8_t> level(glm::clamp(colour, 0.0f, 255.0f) + 0.5f);
  return {.r = level.r, .g = level.g, .b = level.b, .a = 255};
}

/// The greatest difference in any channel, alpha included.
inline int difference(Rgba8 a, Rgba8 b) {
  return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b), std::abs(a.a - b.a)});
}

/// How many pixels differ by more than `levels`.
inline int count_differing(ImageView<const Rgba8> a, ImageView<const Rgba8> b, int levels = 0) {
  int count = 0;
  for (int y = 0; y < a.height(); ++y)
    for (int x = 0; x < a.width(); ++x) count += difference(a(x, y), b(x, y)) > levels ? 1 : 0;
  return count;
}

inline int count_differing(ImageView<const Rgba8> picture, Rgba8 colour, int levels = 0) {
  return count_differing(picture, Image<Rgba8>(picture.size(), colour), levels);
}

}  // namespace oriel::test
