#pragma once

#include <cstdint>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace oriel::procedural {

using glm::mix;
using glm::smoothstep;
using glm::vec2;
using glm::vec3;

/// A number in [0, 1) that depends only on the arguments. The mixing is MurmurHash3's last step.
inline float hash(int x, int y) {
  std::uint32_t h = static_cast<std::uint32_t>(x) * 0x9E3779B1U + static_cast<std::uint32_t>(y) * 0x7FEB352DU;
  h = (h ^ (h >> 16)) * 0x85EBCA6BU;
  h = (h ^ (h >> 13)) * 0xC2B2AE35U;
  return static_cast<float>(h >> 8) * 0x1p-24f;
}

/// The same sequence with every compiler, which the standard distributions do not promise.
struct Random {
  int seed = 0;
  int count = 0;

  float operator()(float low, float high) { return mix(low, high, hash(seed, ++count)); }
  vec3 offset(float reach) { return reach * vec3{(*this)(-1, 1), (*this)(-1, 1), (*this)(-1, 1)}; }
};

/// Smooth, from -1 to 1, with features about 1 apart.
inline float noise(vec2 p) {
  const glm::ivec2 cell(floor(p));
  const vec2 f = p - vec2(cell);
  const vec2 w = f * f * (3.0f - 2.0f * f);
  const auto row = [&](int y) { return mix(hash(cell.x, y), hash(cell.x + 1, y), w.x); };
  return 2 * mix(row(cell.y), row(cell.y + 1), w.y) - 1;
}

/// Octaves of noise, each turned so that their grids do not line up.
inline float fractal(vec2 p, int octaves, float gain = 0.5f) {
  float sum = 0;
  float weight = 0.5f;
  for (int octave = 0; octave < octaves; ++octave) {
    sum += weight * noise(p);
    p = {1.6f * p.x - 1.2f * p.y + 3.1f, 1.2f * p.x + 1.6f * p.y + 7.7f};
    weight *= gain;
  }
  return sum;
}

}  // namespace oriel::procedural
