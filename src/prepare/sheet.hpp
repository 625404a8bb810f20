#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <vector>

#include "core/parallel.hpp"
#include "oriel/image.hpp"
#include "view/camera.hpp"

// What the steps of preparation share. They measure depth as disparity: inverse depth past the farthest
// point, in percent of the picture's range. So no threshold depends on the move, or on the size of the
// output.

namespace oriel {

using Point = glm::ivec2;
using Mask = Image<std::uint8_t>;  ///< 1 or 0.

/// The disparity across a picture's usual range of depth.
inline constexpr float full_disparity = 100;

/// A step between neighbours of more than this tears the surface. A smaller one only stretches it.
inline constexpr float least_cliff = 2;

/// The side of a square with the same area, which lengths that grow with a picture are shares of.
[[nodiscard]] inline float side_of(Size size) { return std::sqrt(static_cast<float>(size.area())); }

/// The disparity per texel of a surface that runs through the whole range of depth across the picture. A
/// thumbnail counts as larger than it is, since its edges cannot be narrower than a texel.
[[nodiscard]] inline float unit_slope(Size size) { return full_disparity / std::max(side_of(size), 128.0f); }

/// A whole picture with depth. Alpha is 255 where it holds something that the sheets above it do not.
struct Sheet {
  Image<Rgba8> colour;
  Image<float> disparity;

  [[nodiscard]] Size size() const { return colour.size(); }
  [[nodiscard]] Sheet clone() const { return {.colour = colour.clone(), .disparity = disparity.clone()}; }
};

inline constexpr std::array<Point, 4> four_ways{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
/// One of each opposite pair of `eight_ways`.
inline constexpr std::array<Point, 4> axes{{{1, 0}, {0, 1}, {1, 1}, {1, -1}}};
inline constexpr std::array<Point, 8> eight_ways{
    {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}};

[[nodiscard]] inline bool inside(Size size, Point p) {
  return static_cast<unsigned>(p.x) < static_cast<unsigned>(size.width) &&
         static_cast<unsigned>(p.y) < static_cast<unsigned>(size.height);
}

[[nodiscard]] inline Point clamped(Size size, Point p) {
  return {std::clamp(p.x, 0, size.width - 1), std::clamp(p.y, 0, size.height - 1)};
}

/// The texel of `size` that is closest to a position.
[[nodiscard]] inline Point texel_near(Size size, vec2 position) {
  return clamped(size, Point(position + 0.5f));
}

template <class Picture>
[[nodiscard]] decltype(auto) at(Picture& picture, Point p) {
  return picture(p.x, p.y);
}

[[nodiscard]] inline int length_squared(Point p) { return p.x * p.x + p.y * p.y; }
[[nodiscard]] inline float length_squared(vec3 v) { return glm::dot(v, v); }

[[nodiscard]] inline vec3 rgb(Rgba8 texel) { return {texel.r, texel.g, texel.b}; }

/// A bilateral filter's weight: 1 for the same colour, and a half for ones 16 levels apart.
[[nodiscard]] inline float likeness(vec3 a, vec3 b) { return 1 / (1 + length_squared((a - b) / 16.0f)); }

[[nodiscard]] inline std::uint8_t to_level(float value) {
  return static_cast<std::uint8_t>(std::clamp(value + 0.5f, 0.0f, 255.0f));
}

[[nodiscard]] inline Rgba8 to_texel(vec3 colour, std::uint8_t alpha = 255) {
  return {.r = to_level(colour.r), .g = to_level(colour.g), .b = to_level(colour.b), .a = alpha};
}

[[nodiscard]] inline glm::vec4 rgba(Rgba8 texel) { return {texel.r, texel.g, texel.b, texel.a}; }
[[nodiscard]] inline Rgba8 to_texel(glm::vec4 levels) { return to_texel(vec3(levels), to_level(levels.a)); }

/// Interpolates `read(x, y)` over a picture of `size`, repeating its border.
template <class Read>
[[nodiscard]] auto bilinear(Size size, vec2 position, const Read& read) {
  const vec2 within = glm::clamp(position, vec2(0), vec2(size.width - 1, size.height - 1));
  const Point a(within);
  const Point b = clamped(size, a + 1);
  const vec2 f = within - vec2(a);
  return glm::mix(glm::mix(read(a.x, a.y), read(b.x, a.y), f.x),
                  glm::mix(read(a.x, b.y), read(b.x, b.y), f.x), f.y);
}

[[nodiscard]] inline float interpolated(const Image<float>& image, vec2 position) {
  return bilinear(image.size(), position, image);
}

/// Calls `work(texel)` for every texel, in no order.
template <class Work>
void parallel_texels(Size size, const Work& work) {
  parallel_for(size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) work(Point(x, y));
  });
}

/// Calls `work(x)` in order for each x below `count` that passes `test`, which few should. A test with no
/// branches is tried on a block at a time, in vectors.
template <class Test, class Work>
void for_the_few(int count, const Test& test, const Work& work) {
  constexpr int block = 32;
  for (int first = 0; first < count; first += block) {
    if (first + block <= count) {
      int passed = 0;
      for (int i = 0; i < block; ++i) passed |= static_cast<int>(test(first + i));
      if (passed == 0) continue;
    }
    for (int x = first; x < std::min(first + block, count); ++x)
      if (test(x)) work(x);
  }
}

// A large picture's first touch costs as much as a pass over it, so these two use all cores.

template <class Texel>
[[nodiscard]] Image<Texel> filled(Size size, Texel value) {
  Image<Texel> image(size);
  parallel_for(size.height, [&](int y) { std::fill_n(image.row(y), size.width, value); });
  return image;
}

template <class Texel>
[[nodiscard]] Image<Texel> copied(const Image<Texel>& from) {
  Image<Texel> image(from.size());
  parallel_for(from.height(), [&](int y) { std::copy_n(from.row(y), from.width(), image.row(y)); });
  return image;
}

[[nodiscard]] inline Mask empty_mask(Size size) { return filled<std::uint8_t>(size, 0); }

/// Two passes of a box of the given radius along each axis, repeating the border.
void blur(Image<float>& image, int radius_px);

/// The texels that are set, in reading order.
[[nodiscard]] std::vector<Point> points_of(const Mask& mask);

/// Clears the texels that are joined to one of `starts` by at most `steps` set ones.
void erase_connected(Mask& mask, const std::vector<Point>& starts, int steps);

/// Grown by a square of the given radius.
[[nodiscard]] Mask dilated(const Mask& mask, int radius_px);

}  // namespace oriel
