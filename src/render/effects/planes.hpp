#pragma once

#include <algorithm>
#include <memory>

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

  /// It holds any `kept_rows` that follow each other. If it `wraps`, its left and right edges meet.
  Planes(Pool& pool, Size size, int kept_rows, int margin_px, bool wraps)
      : size_(size),
        kept_rows_(std::min(kept_rows, size.height)),
        margin_px_(in_whole_lines(margin_px)),
        wraps_(wraps) {
    const Size all{.width = in_whole_lines(size.width) + 2 * margin_px_, .height = kept_rows_ * count};
    const std::size_t bytes = all.area() * sizeof(float);
    std::size_t room = bytes + line_bytes;
    memory_ = pool.take(room);
    void* first = memory_.get();
    values_ = {static_cast<float*>(std::align(line_bytes, bytes, first, room)), all};
  }

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] int kept_rows() const { return kept_rows_; }
  /// Which of them a row is. One past the top or the bottom is the one at the edge.
  [[nodiscard]] int place_of(int y) const { return std::clamp(y, 0, size_.height - 1) % kept_rows_; }
  [[nodiscard]] bool wraps() const { return wraps_; }
  /// From a channel to the next.
  [[nodiscard]] int stride() const { return values_.width(); }

  [[nodiscard]] float* row(int channel, int y) { return values_.row(row_index(channel, y)) + margin_px_; }
  [[nodiscard]] const float* row(int channel, int y) const {
    return values_.row(row_index(channel, y)) + margin_px_;
  }

  /// Fills the margins of a row.
  void extend(int y, std::initializer_list<int> channels) {
    const int last = size_.width - 1;
    for (const int channel : channels) {
      float* const values = row(channel, y);
      std::fill_n(values - margin_px_, margin_px_, values[0]);
      std::fill_n(values + last + 1, margin_px_, values[last]);
      for (int i = 0; wraps_ && i < margin_px_; ++i) {
        values[-1 - i] = values[std::max(last - i, 0)];
        values[last + 1 + i] = values[std::min(i, last)];
      }
    }
  }

 private:
  /// Of the cache. A vector that lies across two lines costs twice as much to load or store.
  static constexpr int line_bytes = 64;

  [[nodiscard]] static int in_whole_lines(int px) {
    constexpr int line_px = line_bytes / sizeof(float);
    return (px + line_px - 1) / line_px * line_px;
  }

  [[nodiscard]] int row_index(int channel, int y) const { return place_of(y) * count + channel; }

  std::shared_ptr<void> memory_;
  ImageView<float> values_;
  Size size_;
  int kept_rows_;
  int margin_px_;
  bool wraps_;
};

}  // namespace oriel
