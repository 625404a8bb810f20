#pragma once

#include <vector>

#include "io/video/colour_converter.hpp"

namespace oriel {

/// A picture of floats, held as 16 bits of PQ. That reaches 49 times white, and filters without wild ringing.
class LightPicture {
 public:
  LightPicture(Size size, const mat3& rec2020_from_own);

  /// Linear light with white at 1, and straight alpha. NaN is black.
  void set(int x, int y, glm::vec4 light);

  [[nodiscard]] const Image<Rgba16>& pixels() const { return pixels_; }
  /// The peak leaves out a few stray pixels, such as a renderer's noise.
  [[nodiscard]] ColourTags tags() const;
  /// The least that holds it.
  [[nodiscard]] ColourSpace space() const;

 private:
  Image<Rgba16> pixels_;
  mat3 rec2020_from_own_;
  mat3 srgb_from_own_;
  LevelTable level_of_{ColourSpace::pq};
  std::vector<std::int64_t> counts_;  ///< Of the pixels past white, by the level of their brightest channel.
  std::int64_t wide_count_ = 0;       ///< Of those outside sRGB.
};

}  // namespace oriel
