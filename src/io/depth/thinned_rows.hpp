#pragma once

#include "core/limits.hpp"
#include "oriel/image.hpp"

namespace oriel {

/// Collects the rows of a depth map as they are decoded. A map longer than limits::depth_side_px is thinned
/// by picking samples, since averaging would invent surfaces between the two sides of an edge.
template <class Value = float>
class ThinnedRows {
 public:
  explicit ThinnedRows(Size full) : full_(full), kept_(kept_size(full)) {}

  /// `sample(x)` gives the value in column x of row `y`. Rows come from top to bottom.
  template <class Sample>
  void add(int y, const Sample& sample) {
    if (next_ == kept_.height() || picked(next_, kept_.height(), full_.height) != y) return;
    const bool all = kept_.width() == full_.width;
    for (int x = 0; x < kept_.width(); ++x)
      kept_(x, next_) = sample(all ? x : picked(x, kept_.width(), full_.width));
    ++next_;
  }

  [[nodiscard]] Image<Value> take() && {
    assert(next_ == kept_.height());
    return std::move(kept_);
  }

 private:
  static Size kept_size(Size full) {
    const auto divide_up = [](int a, int b) { return (a + b - 1) / b; };
    const int factor = divide_up(std::max(full.width, full.height), limits::depth_side_px);
    return {.width = divide_up(full.width, factor), .height = divide_up(full.height, factor)};
  }

  /// The sample under the centre of kept sample `index`.
  static int picked(std::int64_t index, std::int64_t kept, std::int64_t full) {
    return static_cast<int>((2 * index + 1) * full / (2 * kept));
  }

  Size full_;
  Image<Value> kept_;
  int next_ = 0;
};

}  // namespace oriel
