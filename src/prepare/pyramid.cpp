#include "prepare/pyramid.hpp"

namespace oriel {

Image<Rgba8> with_roughness(const Image<Rgba8>& colour, const Mask& unknown) {
  // A strong edge should not pass for much more texture than a weak one.
  constexpr int strongest_step = 40;
  // A measured step carries this too, so that one sum gives both the steps and their count.
  constexpr int measured = 512;
  static_assert(9 * strongest_step < measured);
  const Size size = colour.size();
  Image<std::uint16_t> steps(size, 0);
  parallel_for(size.height - 1, [&](int y) {
    const Rgba8* const row = colour.row(y);
    const Rgba8* const below = colour.row(y + 1);
    const std::uint8_t* const skip = unknown.row(y);
    const std::uint8_t* const skip_below = unknown.row(y + 1);
    std::uint16_t* const result = steps.row(y);
    for (int x = 0, end = size.width - 1; x < end; ++x) {
      const int step = std::abs(row[x + 1].g - row[x].g) + std::abs(below[x].g - row[x].g);
      const int known = 1 - (skip[x] | skip[x + 1] | skip_below[x]);
      result[x] = static_cast<std::uint16_t>((std::min(step, strongest_step) + measured) * known);
    }
  });
  Image<Rgba8> features = colour.clone();
  parallel_for(size.height - 2, [&](int y) {
    const std::uint16_t* const a = steps.row(y);
    const std::uint16_t* const b = steps.row(y + 1);
    const std::uint16_t* const c = steps.row(y + 2);
    Rgba8* const row = features.row(y + 1);
    const auto column = [&](int x) { return a[x] + b[x] + c[x]; };
    for (int x = 1, end = size.width - 1; x < end; ++x) {
      const int sum = column(x - 1) + column(x) + column(x + 1);
      const auto count = static_cast<float>(std::max(sum / measured, 1));
      row[x].a = static_cast<std::uint8_t>(3 * static_cast<float>(sum % measured) / count);
    }
  });
  return features;
}

Level halved(const Level& level) {
  const Size size{.width = (level.size().width + 1) / 2, .height = (level.size().height + 1) / 2};
  Level half{.features = Image<Rgba8>(size), .disparity = Image<float>(size), .unknown = Mask(size)};
  parallel_for(size.height, [&](int y) {
    const std::ptrdiff_t width = level.size().width;
    const std::ptrdiff_t upper = 2 * y * width;
    const std::ptrdiff_t lower = std::min(2 * y + 1, level.size().height - 1) * width;
    for (int x = 0; x < size.width; ++x) {
      const std::ptrdiff_t right = std::min<std::ptrdiff_t>(2 * x + 1, width - 1);
      const std::array four{upper + 2 * x, upper + right, lower + 2 * x, lower + right};
      std::ptrdiff_t farthest = four[0];
      for (const std::ptrdiff_t i : four)
        farthest = level.disparity[i] < level.disparity[farthest] ? i : farthest;
      glm::ivec4 sum(2);
      std::uint8_t unknown = 0;
      for (const std::ptrdiff_t i : four) {
        unknown |= level.unknown[i];
        const Rgba8 texel =
            level.features[level.disparity[i] > level.disparity[farthest] + 2 * cliff_px ? farthest : i];
        sum += glm::ivec4(texel.r, texel.g, texel.b, texel.a);
      }
      const glm::vec<4, std::uint8_t> mean(sum >> 2);
      half.features(x, y) = {.r = mean.r, .g = mean.g, .b = mean.b, .a = mean.a};
      half.disparity(x, y) = level.disparity[farthest];
      half.unknown(x, y) = unknown;
    }
  });
  return half;
}

}  // namespace oriel
