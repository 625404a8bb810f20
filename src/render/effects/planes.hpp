#pragma once

#include <algorithm>

#include "oriel/image.hpp"
#include "render/pool.hpp"

namespace oriel {

/// A picture as rows of floats, one for each channel, with a margin to each side for taps and whole vectors.
class Planes {
 public:
  /// Red, green and blue come first.
  static constexpr int nearness = 3;
  static constexpr int blur = 4;  ///< In pixels: positive before the sharp plane, and negative behind it.
  static constexpr int count = 5;

  /// If it `wraps`, its left and right edges meet.
  Planes(Pool& pool, Size size, int margin_px, bool wraps)
      : size_(size), margin_px_(margin_px), wraps_(wraps) {
    const Size all{.width = size.width + 2 * margin_px, .height = size.height * count};
    memory_ = pool.take(all.area() * sizeof(float));
    values_ = {static_cast<float*>(memory_.get()), all};
  }

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] bool wraps() const { return wraps_; }
  /// From a channel to the next.
  [[nodiscard]] int stride() const { return values_.width(); }

  /// A row past the top or the bottom is the one at the edge.
  [[nodiscard]] float* row(int channel, int y) { return values_.row(row_index(channel, y)) + margin_px_; }
  [[nodiscard]] const float* row(int channel, int y) const {
    return values_.row(row_index(channel, y)) + margin_px_;
  }

  /// Fills the margins of a row.
  void extend(int y, std::initializer_list<int> channels) {
    const int last = size_.width - 1;
    for (const int channel : channels) {
      float* const values = row(channel, y);
      for (int i = 0; i < margin_px_; ++i) {
        values[-1 - i] = values[wraps_ ? std::max(last - i, 0) : 0];
        values[last + 1 + i] = values[wraps_ ? std::min(i, last) : last];
      }
    }
  }

 private:
  [[nodiscard]] int row_index(int channel, int y) const {
    return std::clamp(y, 0, size_.height - 1) * count + channel;
  }

  std::shared_ptr<void> memory_;
  ImageView<float> values_;
  Size size_;
  int margin_px_;
  bool wraps_;
};

}  // namespace oriel
