#include "prepare/sheet.hpp"

#include <glm/common.hpp>

namespace oriel {

float interpolated(ImageView<const float> image, vec2 position) {
  const vec2 within = glm::clamp(position, vec2(0), vec2(image.width() - 1, image.height() - 1));
  const Point a(within);
  const Point b = clamped(image.size(), a + 1);
  const vec2 f = within - vec2(a);
  const float upper = image(a.x, a.y) + f.x * (image(b.x, a.y) - image(a.x, a.y));
  const float lower = image(a.x, b.y) + f.x * (image(b.x, b.y) - image(a.x, b.y));
  return upper + f.y * (lower - upper);
}

std::vector<Point> points_of(const Mask& mask) {
  return collect_rows<Point>(mask.height(), [&](int y, std::vector<Point>& found) {
    const std::uint8_t* const row = mask.row(y);
    for (int x = 0; x < mask.width(); ++x)
      if (row[x] != 0) found.emplace_back(x, y);
  });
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
