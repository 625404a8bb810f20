#include "prepare/pyramid.hpp"

#include <bit>

namespace oriel {

namespace {

/// The colours with their roughness as alpha. It is not measured at texels that are `unknown`.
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

Level halved(const Image<Rgba8>& features, const Image<float>& disparity, const Mask& unknown) {
  const Size size{.width = (features.width() + 1) / 2, .height = (features.height() + 1) / 2};
  Level half{.features = Image<Rgba8>(size), .disparity = Image<float>(size), .unknown = Mask(size)};
  parallel_for(size.height, [&](int y) {
    const std::ptrdiff_t width = features.width();
    const std::ptrdiff_t upper = 2 * y * width;
    const std::ptrdiff_t lower = std::min(2 * y + 1, features.height() - 1) * width;
    const Rgba8* const colours = features.row(0);
    const float* const depths = disparity.row(0);
    const std::uint8_t* const holes = unknown.row(0);
    Rgba8* const means = half.features.row(y);
    float* const farthests = half.disparity.row(y);
    std::uint8_t* const unknowns = half.unknown.row(y);
    for (int x = 0; x < size.width; ++x) {
      const std::ptrdiff_t right = std::min<std::ptrdiff_t>(2 * x + 1, width - 1);
      const std::array four{upper + 2 * x, upper + right, lower + 2 * x, lower + right};
      std::ptrdiff_t farthest = four[0];
      for (const std::ptrdiff_t i : four) farthest = depths[i] < depths[farthest] ? i : farthest;
      // Two channels at a time, each with room for the sum.
      constexpr std::uint32_t alternate = 0x00FF00FF;
      glm::uvec2 sum(0x00020002);
      for (const std::ptrdiff_t i : four) {
        const auto bits = std::bit_cast<std::uint32_t>(
            colours[depths[i] > depths[farthest] + 2 * least_cliff ? farthest : i]);
        sum += glm::uvec2(bits & alternate, bits >> 8 & alternate);
      }
      means[x] = std::bit_cast<Rgba8>((sum.x >> 2 & alternate) | (sum.y >> 2 & alternate) << 8);
      farthests[x] = depths[farthest];
      unknowns[x] = holes[four[0]] | holes[four[1]] | holes[four[2]] | holes[four[3]];
    }
  });
  return half;
}

}  // namespace

Level halved(const Level& level) { return halved(level.features, level.disparity, level.unknown); }

Level reduced_level(const Sheet& sheet, const Mask& unknown, int halvings) {
  Level level = halvings > 0 ? halved(sheet.colour, sheet.disparity, unknown)
                             : Level{.features = sheet.colour.clone(),
                                     .disparity = sheet.disparity.clone(),
                                     .unknown = unknown.clone()};
  for (int i = 1; i < halvings; ++i) level = halved(level);
  level.features = with_roughness(level.features, level.unknown);
  return level;
}

}  // namespace oriel
