#include "prepare/sheet.hpp"

#include <utility>

#include "prepare/front.hpp"

namespace oriel {

void blur(Image<float>& image, int radius_px) {
  if (radius_px == 0) return;
  const int width = image.width();
  const float share = 1 / static_cast<float>(2 * radius_px + 1);
  Image<float> other(image.size());
  const auto add = [&](float* into, const float* from) {
    for (int x = 0; x < width; ++x) into[x] += share * from[x];
  };
  for (int pass = 0; pass < 2; ++pass, std::swap(image, other)) {
    parallel_for(image.height(), [&](int y) {
      std::vector<float> padded(width + 2 * radius_px);
      for (int j = y - radius_px; j <= y + radius_px; ++j)
        add(&padded[radius_px], image.row(std::clamp(j, 0, image.height() - 1)));
      std::fill_n(padded.begin(), radius_px, padded[radius_px]);
      std::fill_n(padded.rbegin(), radius_px, padded[radius_px + width - 1]);
      std::fill_n(other.row(y), width, 0.0f);
      for (int i = 0; i <= 2 * radius_px; ++i) add(other.row(y), &padded[i]);
    });
  }
}

std::vector<Point> points_of(const Mask& mask) {
  return collect_rows<Point>(mask.height(), [&](int y, std::vector<Point>& found) {
    const std::uint8_t* const row = mask.row(y);
    for_the_few(mask.width(), [&](int x) { return row[x] != 0; }, [&](int x) { found.emplace_back(x, y); });
  });
}

void erase_connected(Mask& mask, const std::vector<Point>& starts, int steps) {
  for (Front front(mask.size(), starts); steps > 0 && !front.empty(); --steps) {
    front.advance([&](Point p, const auto& reach) {
      for (const Point way : eight_ways)
        if (const Point q = clamped(mask.size(), p + way); std::exchange(at(mask, q), 0) != 0) reach(q);
    });
  }
}

Mask dilated(const Mask& mask, int radius_px) {
  Mask result(mask.size());
  parallel_for(mask.height(), [&](int y) {
    const int width = mask.width();
    const auto merge = [width](std::uint8_t* into, const std::uint8_t* from) {
      for (int x = 0; x < width; ++x) into[x] |= from[x];
    };
    std::vector<std::uint8_t> padded(width + 2 * radius_px);
    for (int j = std::max(0, y - radius_px); j <= std::min(mask.height() - 1, y + radius_px); ++j)
      merge(&padded[radius_px], mask.row(j));
    std::fill_n(result.row(y), width, 0);
    for (int i = 0; i <= 2 * radius_px; ++i) merge(result.row(y), &padded[i]);
  });
  return result;
}

}  // namespace oriel
