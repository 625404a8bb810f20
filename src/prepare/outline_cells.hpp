#pragma once

#include "prepare/band.hpp"

namespace oriel {

/// A value for each stretch of the outlines, kept on a coarse grid.
struct OutlineCells {
  Image<float> cells;
  int cell_px = 1;

  [[nodiscard]] float at(Point p) const {
    return interpolated(cells, (vec2(p) + 0.5f) / static_cast<float>(cell_px) - 0.5f);
  }
};

/// Sums values from a band, each in the cell of the outline that it belongs to.
class OutlineTally {
 public:
  OutlineTally(const Band& band, const BandWidths& widths)
      : band_(&band), cell_px_(static_cast<int>(cell_share * widths.hair_px)) {
    const Size size = band.sides.size();
    sum_ = Image<float>({.width = size.width / cell_px_ + 1, .height = size.height / cell_px_ + 1}, 0);
    count_ = sum_.clone();
  }

  void add(Point p, float value) {
    const Point cell = band_->shore_of(p).at / cell_px_;
    at(sum_, cell) += value;
    at(count_, cell) += 1;
  }

  /// Over each cell and its neighbours. One with very few texels leans to zero.
  [[nodiscard]] OutlineCells means() const { return means_against(*this); }

  /// The same, but a cell with fewer texels than it has in `other` is made up with the mean of those.
  [[nodiscard]] OutlineCells means_against(const OutlineTally& other) const {
    const float few = few_share * static_cast<float>(cell_px_ * cell_px_);
    Image<float> sum = blurred(sum_);
    const Image<float> count = blurred(count_);
    const Image<float> other_sum = blurred(other.sum_);
    const Image<float> other_count = blurred(other.count_);
    for (std::ptrdiff_t i = 0; i < sum.size().area(); ++i) {
      const float missing = std::max(0.0f, other_count[i] - count[i]);
      sum[i] = (sum[i] + missing * other_sum[i] / (other_count[i] + few)) / (count[i] + missing + few);
    }
    return {.cells = std::move(sum), .cell_px = cell_px_};
  }

 private:
  static constexpr float cell_share = 0.7f;   ///< Of the hair's reach.
  static constexpr float few_share = 0.004f;  ///< Of a cell's texels.

  [[nodiscard]] static Image<float> blurred(const Image<float>& cells) {
    Image<float> result = cells.clone();
    blur(result, 1);
    return result;
  }

  const Band* band_;
  int cell_px_;
  Image<float> sum_;
  Image<float> count_;
};

}  // namespace oriel
