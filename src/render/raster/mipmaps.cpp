#include "render/raster/mipmaps.hpp"

#include <array>
#include <glm/vec4.hpp>
#include <vector>

#include "core/parallel.hpp"
#include "core/srgb.hpp"

namespace oriel::raster {
namespace {

using glm::vec4;

/// Tables between bytes and the numbers from 0 to 1 that may be averaged.
class Coding {
 public:
  explicit Coding(bool srgb) {
    for (int i = 0; i < 256; ++i) {
      const float code = static_cast<float>(i) / 255;
      values_[i] = srgb ? linear_from_srgb(code) : code;
    }
    for (int i = 0; i <= steps; ++i) {
      const float value = static_cast<float>(i) / steps;
      codes_[i] = srgb ? srgb8_from_linear(value) : static_cast<std::uint8_t>(nearest(255 * value));
    }
  }

  [[nodiscard]] vec4 decode(Rgba8 texel) const {
    return {values_[texel.r], values_[texel.g], values_[texel.b], static_cast<float>(texel.a) / 255};
  }
  [[nodiscard]] Rgba8 encode(vec4 value) const {
    return {codes_[nearest(value.r * steps)], codes_[nearest(value.g * steps)],
            codes_[nearest(value.b * steps)], static_cast<std::uint8_t>(nearest(value.a * 255))};
  }

 private:
  static int nearest(float positive) { return static_cast<int>(2 * positive + 1) / 2; }

  static constexpr int steps = 8191;  // Enough to tell the darkest sRGB codes apart.
  std::array<float, 256> values_{};
  std::array<std::uint8_t, steps + 1> codes_{};
};

const Coding& coding_of(Texels texels) {
  static const Coding plain(false);
  static const Coding srgb(true);
  return texels == Texels::data ? plain : srgb;
}

/// The texels along one axis that a texel of the next mipmap covers, from twice its index.
struct Footprint {
  int count;
  std::array<float, 3> weights;
};

Footprint footprint(int index, int length) {
  if (length == 1) return {.count = 1, .weights = {1}};
  if (length % 2 == 0) return {.count = 2, .weights = {0.5f, 0.5f}};
  const auto share = [=](int parts) { return static_cast<float>(parts) / static_cast<float>(length); };
  return {.count = 3, .weights = {share(length / 2 - index), share(length / 2), share(index + 1)}};
}

}  // namespace

Image<Rgba8> premultiplied(ImageView<const Rgba8> image) {
  const Coding& coding = coding_of(Texels::colour);
  Image<Rgba8> result(image);
  parallel_for(image.height(), [&](int y) {
    for (Rgba8& texel : std::span(result.row(y), result.width())) {
      if (texel.a == 255) continue;
      const vec4 value = coding.decode(texel);
      texel = coding.encode(value * vec4(value.a, value.a, value.a, 1));
    }
  });
  return result;
}

Image<Rgba8> next_mipmap(ImageView<const Rgba8> image, Texels texels) {
  const Coding& coding = coding_of(texels);
  Image<Rgba8> half({.width = std::max(image.width() / 2, 1), .height = std::max(image.height() / 2, 1)});
  parallel_for(half.height(), [&](int y) {
    const Footprint rows = footprint(y, image.height());
    for (int x = 0; x < half.width(); ++x) {
      const Footprint columns = footprint(x, image.width());
      vec4 sum(0);
      for (int j = 0; j < rows.count; ++j)
        for (int i = 0; i < columns.count; ++i)
          sum += rows.weights[j] * columns.weights[i] * coding.decode(image(2 * x + i, 2 * y + j));
      half(x, y) = coding.encode(sum);
    }
  });
  return half;
}

}  // namespace oriel::raster
