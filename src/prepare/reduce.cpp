#include "prepare/reduce.hpp"

namespace oriel {
namespace {

/// The texels that one covers along an axis, and its share of each.
struct Footprint {
  int first = 0;
  std::vector<float> shares;
};

std::vector<Footprint> footprints(int from, int to) {
  const double step = static_cast<double>(from) / to;
  std::vector<Footprint> all(to);
  for (int i = 0; i < to; ++i) {
    const double begin = i * step;
    const double end = std::min<double>(begin + step, from);
    all[i].first = static_cast<int>(begin);
    for (int texel = all[i].first; texel < end; ++texel)
      all[i].shares.push_back(
          static_cast<float>((std::min(texel + 1.0, end) - std::max<double>(texel, begin)) / step));
  }
  return all;
}

/// A texel is an array of `Level`, which `write` makes from the `Sum` of those that it covers.
template <class Level, class Sum, class Texel, class Write>
Image<Texel> box_filtered(ImageView<const Texel> picture, Size size, const Write& write) {
  const std::vector across = footprints(picture.width(), size.width);
  const std::vector down = footprints(picture.height(), size.height);
  const std::size_t levels = picture.width() * std::size_t{std::is_same_v<Level, Texel> ? 1 : 4};
  Image<Texel> result(size);
  parallel_for(size.height, [&](int y) {
    std::vector line(picture.width(), Sum(0));
    auto* const sums = reinterpret_cast<float*>(line.data());
    for (int row = down[y].first; const float share : down[y].shares) {
      const auto* const from = reinterpret_cast<const Level*>(picture.row(row++));
      for (std::size_t i = 0; i < levels; ++i) sums[i] += share * static_cast<float>(from[i]);
    }
    for (int x = 0; x < size.width; ++x) {
      Sum sum(0);
      for (int column = across[x].first; const float share : across[x].shares) sum += share * line[column++];
      result(x, y) = write(sum);
    }
  });
  return result;
}

}  // namespace

Image<float> averaged_down(ImageView<const float> picture, Size size) {
  if (size == picture.size()) return Image<float>(picture);
  return box_filtered<float, float>(picture, size, std::identity());
}

Image<Rgba8> averaged_down(ImageView<const Rgba8> picture, Size size) {
  if (size == picture.size()) return Image<Rgba8>(picture);
  return box_filtered<std::uint8_t, glm::vec4>(picture, size, [](glm::vec4 sum) { return to_texel(sum); });
}

Size reduced_by(Size size, float factor) {
  const auto side = [&](int count) {
    return std::max(1, static_cast<int>(std::lround(static_cast<float>(count) / factor)));
  };
  return {.width = side(size.width), .height = side(size.height)};
}

}  // namespace oriel
