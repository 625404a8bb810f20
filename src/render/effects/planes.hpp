#pragma once

#include <algorithm>

#include "oriel/image.hpp"

namespace oriel {

/// A picture as rows of floats, one for each channel, with a margin to each side for taps and whole vectors.
class Planes {
 public:
  /// Red, green and blue; nearness or blur; and how far that blur reaches in the coming pass.
  static constexpr int depth = 3;
  static constexpr int reach = 4;
  static constexpr int count = 5;

  Planes() = default;
  Planes(Size size, int margin_px)
      : values_({.width = size.width + 2 * margin_px, .height = size.height * count}, 0.0f),
        size_(size),
        margin_px_(margin_px) {}

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] int margin_px() const { return margin_px_; }
  /// From a channel to the next.
  [[nodiscard]] int stride() const { return values_.width(); }

  /// A row past the top or the bottom is the one at the edge.
  [[nodiscard]] float* row(int channel, int y) { return values_.row(row_index(channel, y)) + margin_px_; }
  [[nodiscard]] const float* row(int channel, int y) const {
    return values_.row(row_index(channel, y)) + margin_px_;
  }

  /// Repeats the ends of a row into its margins.
  void extend(int y) {
    for (int channel = 0; channel < count; ++channel) {
      float* const values = row(channel, y);
      std::fill_n(values - margin_px_, margin_px_, values[0]);
      std::fill_n(values + size_.width, margin_px_, values[size_.width - 1]);
    }
  }

 private:
  [[nodiscard]] int row_index(int channel, int y) const {
    return std::clamp(y, 0, size_.height - 1) * count + channel;
  }

  Image<float> values_;
  Size size_;
  int margin_px_ = 0;
};

}  // namespace oriel
