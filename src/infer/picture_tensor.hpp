#pragma once

#include <array>
#include <vector>

#include "oriel/image.hpp"

namespace oriel {

/// What is done to each channel once it is scaled to 0..1. The default does nothing.
struct Normalisation {
  std::array<float, 3> mean{0, 0, 0};
  std::array<float, 3> deviation{1, 1, 1};
};

/// All of red, then green, then blue.
[[nodiscard]] inline std::vector<float> to_planes(ImageView<const Rgba8> picture,
                                                  const Normalisation& normalisation = {}) {
  constexpr std::array channels{&Rgba8::r, &Rgba8::g, &Rgba8::b};
  std::vector<float> planes;
  planes.reserve(3 * picture.size().area());
  for (int c = 0; c < 3; ++c)
    for (int y = 0; y < picture.height(); ++y)
      for (int x = 0; x < picture.width(); ++x)
        planes.push_back((static_cast<float>(picture(x, y).*channels[c]) / 255 - normalisation.mean[c]) /
                         normalisation.deviation[c]);
  return planes;
}

}  // namespace oriel
