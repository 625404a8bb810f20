#include "source/photo/resample.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/vec4.hpp>
#include <numbers>
#include <vector>

#include "core/parallel.hpp"
#include "render/transfer.hpp"

namespace oriel {
namespace {

/// The weights of a run of source pixels, which add up to 1.
struct LanczosTaps {
  int first = 0;
  std::vector<float> weights;
};

double lanczos3(double distance) {
  const double angle = std::numbers::pi * distance;
  return angle == 0 ? 1 : 3 * std::sin(angle) * std::sin(angle / 3) / (angle * angle);
}

/// For the pixels from `first` on of a side that goes from `from` pixels to `to`.
std::vector<LanczosTaps> lanczos_taps(int from, int to, int first, int count) {
  const double step = static_cast<double>(from) / to;
  const double spread = std::max(step, 1.0);
  const double reach = from == to ? 0 : 3 * spread;
  std::vector<LanczosTaps> all(count);
  for (int i = 0; i < count; ++i) {
    const double centre = (first + i + 0.5) * step - 0.5;
    LanczosTaps& taps = all[i];
    taps.first = std::max(0, static_cast<int>(std::ceil(centre - reach)));
    float sum = 0;
    for (int at = taps.first; at < from && at <= centre + reach; ++at)
      sum += taps.weights.emplace_back(static_cast<float>(lanczos3((at - centre) / spread)));
    for (float& weight : taps.weights) weight /= sum;
  }
  return all;
}

/// `load` makes four numbers of a pixel, and `store` a pixel of their weighted sum.
template <class Load, class Store>
auto lanczos_filtered(ImageView<const Rgba8> picture, Size scaled, Rect crop, const Load& load,
                      const Store& store) {
  const std::vector columns = lanczos_taps(picture.width(), scaled.width, crop.x, crop.width);
  const std::vector rows = lanczos_taps(picture.height(), scaled.height, crop.y, crop.height);
  Image<decltype(store(glm::vec4()))> result(crop.size());
  parallel_for(crop.height, [&](int y) {
    std::vector line(picture.width(), glm::vec4(0));
    for (int from = rows[y].first; const float weight : rows[y].weights) {
      const Rgba8* pixel = picture.row(from++);
      for (glm::vec4& sum : line) sum += weight * load(*pixel++);
    }
    for (int x = 0; x < crop.width; ++x) {
      glm::vec4 sum(0);
      for (int from = columns[x].first; const float weight : columns[x].weights) sum += weight * line[from++];
      result(x, y) = store(sum);
    }
  });
  return result;
}

}  // namespace

Image<Rgba8> resampled_colour(ImageView<const Rgba8> picture, Size scaled, Rect crop) {
  return lanczos_filtered(
      picture, scaled, crop, [](Rgba8 pixel) { return levels_of(pixel); },
      [](glm::vec4 sum) { return pixel_of<Rgba8>({vec3(sum), 1}); });
}

Image<Rgba16> resampled_colour(ImageView<const Rgba8> picture, Size scaled, Rect crop,
                               const PixelFormat& format) {
  const SrgbLookalike like(format.space);
  const auto premultiplied = [&](Rgba8 pixel) {
    return glm::vec4(vec3(levels_of(pixel)), 1) * (format.alpha ? levels_of(pixel).a : 1);
  };
  return lanczos_filtered(picture, scaled, crop, premultiplied, [&](glm::vec4 sum) {
    const vec3 srgb = glm::clamp(vec3(sum) / std::max(sum.a, Transfer::least_alpha), 0.0f, 1.0f);
    return pixel_of<Rgba16>({like(srgb), sum.a});
  });
}

}  // namespace oriel
