#pragma once

#include "prepare/sheet.hpp"

namespace oriel {

using FiveTaps = std::array<float, 5>;

/// Applies `combine` to the taps round each texel, down and then across, repeating the border.
template <class Combine>
[[nodiscard]] Image<float> filtered(const Image<float>& image, const Combine& combine) {
  constexpr int radius = 2;
  const int width = image.width();
  Image<float> result(image.size());
  parallel_ranges(image.height(), 16, [&](std::ptrdiff_t begin, std::ptrdiff_t end) {
    std::vector<float> padded(width + 2 * radius);
    float* const line = padded.data();
    for (auto y = static_cast<int>(begin); y < end; ++y) {
      const auto row = [&](int j) { return image.row(std::clamp(y + j, 0, image.height() - 1)); };
      const std::array rows{row(-2), row(-1), row(0), row(1), row(2)};
      for (int x = 0; x < width; ++x)
        line[x + radius] = combine(FiveTaps{rows[0][x], rows[1][x], rows[2][x], rows[3][x], rows[4][x]});
      std::fill_n(line, radius, line[radius]);
      std::fill_n(line + radius + width, radius, line[radius + width - 1]);
      float* const into = result.row(y);
      for (int x = 0; x < width; ++x)
        into[x] = combine(FiveTaps{line[x], line[x + 1], line[x + 2], line[x + 3], line[x + 4]});
    }
  });
  return result;
}

/// The greatest value, and the least, in the square of five texels round each.
[[nodiscard]] inline Image<float> dilated(const Image<float>& image) {
  return filtered(image, [](const FiveTaps& t) {
    return glm::max(glm::max(glm::max(t[0], t[1]), glm::max(t[3], t[4])), t[2]);
  });
}
[[nodiscard]] inline Image<float> eroded(const Image<float>& image) {
  return filtered(image, [](const FiveTaps& t) {
    return glm::min(glm::min(glm::min(t[0], t[1]), glm::min(t[3], t[4])), t[2]);
  });
}

}  // namespace oriel
