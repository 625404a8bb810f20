#include "prepare/stereo/eyes.hpp"

namespace oriel {
namespace {

struct Taps {
  int first = 0;
  std::vector<float> weights;
};

/// A tent as wide as two of the new pixels, for each of them.
std::vector<Taps> tent_taps(int from, int to) {
  const float step = static_cast<float>(from) / static_cast<float>(to);
  std::vector<Taps> all(to);
  for (int i = 0; i < to; ++i) {
    const float centre = (static_cast<float>(i) + 0.5f) * step - 0.5f;
    Taps& taps = all[i];
    taps.first = std::max(0, static_cast<int>(std::floor(centre - step)) + 1);
    float sum = 0;
    for (int j = taps.first; j < from && static_cast<float>(j) < centre + step; ++j)
      sum += taps.weights.emplace_back(step - std::abs(static_cast<float>(j) - centre));
    for (float& weight : taps.weights) weight /= sum;
  }
  return all;
}

}  // namespace

Image<float> brightness_of(ImageView<const Rgba8> picture) {
  Image<float> levels(picture.size());
  parallel_for(picture.height(), [&](int y) {
    std::transform(picture.row(y), picture.row(y) + picture.width(), levels.row(y),
                   [](Rgba8 pixel) { return 0.25f * static_cast<float>(pixel.r + 2 * pixel.g + pixel.b); });
  });
  return levels;
}

Size with_area_at_most(Size size, double area_px) {
  const double scale = std::min(1.0, std::sqrt(area_px / static_cast<double>(size.area())));
  return {.width = std::max(1, static_cast<int>(size.width * scale)),
          .height = std::max(1, static_cast<int>(size.height * scale))};
}

Image<Rgba8> filtered_down(ImageView<const Rgba8> picture, Size size) {
  if (size == picture.size()) return Image<Rgba8>(picture);
  const std::vector<Taps> across = tent_taps(picture.width(), size.width);
  const std::vector<Taps> down = tent_taps(picture.height(), size.height);
  Image<Rgba8> result(size);
  parallel_for(size.height, [&](int y) {
    std::vector<float> row(std::size_t{4} * picture.width());
    for (int from = down[y].first; const float weight : down[y].weights) {
      const auto* const levels = reinterpret_cast<const std::uint8_t*>(picture.row(from++));
      std::ranges::transform(
          row, std::span(levels, row.size()), row.begin(),
          [weight](float sum, std::uint8_t level) { return sum + weight * static_cast<float>(level); });
    }
    for (int x = 0; x < size.width; ++x) {
      vec3 sum(0);
      for (const float* from = &row[4 * across[x].first]; const float weight : across[x].weights) {
        sum += weight * vec3(from[0], from[1], from[2]);
        from += 4;
      }
      result(x, y) = to_texel(sum);
    }
  });
  return result;
}

Image<float> box_mean(const Image<float>& values, int radius_px) {
  const int width = values.width();
  const int side = 2 * radius_px + 1;
  const float share = 1 / static_cast<float>(side * side);
  Image<float> means(values.size());
  parallel_for(values.height(), [&](int y) {
    std::vector<float> columns(width + 2 * radius_px);
    float* const inner = &columns[radius_px];
    for (int dy = -radius_px; dy <= radius_px; ++dy) {
      const float* const row = values.row(std::clamp(y + dy, 0, values.height() - 1));
      for (int x = 0; x < width; ++x) inner[x] += share * row[x];
    }
    std::fill_n(columns.begin(), radius_px, inner[0]);
    std::fill_n(inner + width, radius_px, inner[width - 1]);
    float* const row = means.row(y);
    std::copy_n(columns.begin(), width, row);
    for (int dx = 1; dx < side; ++dx)
      for (int x = 0; x < width; ++x) row[x] += columns[x + dx];
  });
  return means;
}

}  // namespace oriel
