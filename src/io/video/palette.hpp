#pragma once

#include <cstdint>
#include <vector>

#include "oriel/image.hpp"

namespace oriel {

/// Reduces the frames of a clip to 255 colours. A palette serves for as long as it fits and the dither stays
/// in place, so that what does not move does not flicker, and costs nothing to store again.
class PaletteMapper {
 public:
  /// Writes an index into `colours()` for each pixel.
  void map(ImageView<const Rgba8> frame, ImageView<std::uint8_t> indices);
  [[nodiscard]] const std::vector<Rgba8>& colours() const { return colours_; }

 private:
  /// The two colours whose mixture comes nearest to the colours in one small cube.
  struct Mixture {
    std::uint8_t nearest = unknown;
    std::uint8_t other = unknown;
  };
  static constexpr std::uint8_t unknown = 255;

  Mixture mixture_for(Rgba8 colour);
  double mean_error(const std::vector<Rgba8>& samples);

  std::vector<Rgba8> colours_;
  std::vector<Mixture> mixtures_;
  double first_error_ = 0;  ///< On the frame that the palette was made for.
};

}  // namespace oriel
