#include "prepare/pyramid.hpp"

#include <cstring>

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
  Image<std::uint16_t> steps = filled<std::uint16_t>(size, 0);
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
  Image<Rgba8> features = copied(colour);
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

/// Two rows, one after the other.
template <class Texel>
using RowPair = std::array<const Texel*, 2>;

/// Each texel from `2 * x` and `2 * x + right` of both rows. It has no branches, so that it runs in vectors.
void halve_row(RowPair<Rgba8> colours, RowPair<float> depths, int right, int count, Rgba8* __restrict means,
               float* __restrict farthests) {
  for (int x = 0; x < count; ++x) {
    const auto bits_at = [&](int row, int column) {
      std::uint32_t bits = 0;
      std::memcpy(&bits, colours[row] + column, sizeof bits);
      return bits;
    };
    const std::array bits{bits_at(0, 2 * x), bits_at(0, 2 * x + right), bits_at(1, 2 * x),
                          bits_at(1, 2 * x + right)};
    const std::array four{depths[0][2 * x], depths[0][2 * x + right], depths[1][2 * x],
                          depths[1][2 * x + right]};
    const auto chosen = [](bool first, std::uint32_t a, std::uint32_t b) {
      return b ^ ((a ^ b) & (0U - first));
    };
    float farthest = four[0];
    std::uint32_t far_bits = bits[0];
    for (int i = 1; i < 4; ++i) {
      far_bits = chosen(four[i] < farthest, bits[i], far_bits);
      farthest = four[i] < farthest ? four[i] : farthest;
    }
    // Two channels at a time, each with room for the sum.
    constexpr std::uint32_t alternate = 0x00FF00FF;
    std::uint32_t even = 0x00020002;
    std::uint32_t odd = even;
    for (int i = 0; i < 4; ++i) {
      const std::uint32_t taken = chosen(four[i] > farthest + 2 * least_cliff, far_bits, bits[i]);
      even += taken & alternate;
      odd += taken >> 8 & alternate;
    }
    const std::uint32_t mean = (even >> 2 & alternate) | (odd >> 2 & alternate) << 8;
    std::memcpy(static_cast<void*>(means + x), &mean, sizeof mean);
    farthests[x] = farthest;
  }
}

Level halved(const Image<Rgba8>& features, const Image<float>& disparity, const Mask& unknown) {
  const Size size{.width = (features.width() + 1) / 2, .height = (features.height() + 1) / 2};
  Level half{.features = Image<Rgba8>(size), .disparity = Image<float>(size), .unknown = Mask(size)};
  parallel_for(size.height, [&](int y) {
    const auto halve = [&](int first, int count, int right) {
      const auto rows_of = [&](const auto& image) {
        return std::array{image.row(2 * y) + 2 * first,
                          image.row(std::min(2 * y + 1, image.height() - 1)) + 2 * first};
      };
      halve_row(rows_of(features), rows_of(disparity), right, count, half.features.row(y) + first,
                half.disparity.row(y) + first);
      const auto [upper, lower] = rows_of(unknown);
      std::uint8_t* const unknowns = half.unknown.row(y) + first;
      for (int x = 0; x < count; ++x)
        unknowns[x] = upper[2 * x] | upper[2 * x + right] | lower[2 * x] | lower[2 * x + right];
    };
    const int pairs = features.width() / 2;
    halve(0, pairs, 1);
    halve(pairs, size.width - pairs, 0);
  });
  return half;
}

}  // namespace

Level halved(const Level& level) { return halved(level.features, level.disparity, level.unknown); }

Level reduced_level(const Sheet& sheet, const Mask& unknown, int halvings) {
  Level level = halvings > 0 ? halved(sheet.colour, sheet.disparity, unknown)
                             : Level{.features = copied(sheet.colour),
                                     .disparity = copied(sheet.disparity),
                                     .unknown = copied(unknown)};
  for (int i = 1; i < halvings; ++i) level = halved(level);
  level.features = with_roughness(level.features, level.unknown);
  return level;
}

}  // namespace oriel
