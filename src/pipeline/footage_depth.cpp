#include "pipeline/footage_depth.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"

namespace oriel {
namespace {

template <class Level, class Convert>
Image<float> each_converted(ImageView<const Level> levels, const Convert& convert) {
  Image<float> values(levels.size());
  parallel_for(levels.height(), [&](int y) {
    std::transform(levels.row(y), levels.row(y) + levels.width(), values.row(y), convert);
  });
  return values;
}

template <class Level>
Image<float> spread_over(const DepthRange& range, ImageView<const Level> levels, float white) {
  const float at_black = 1 / (range.invert ? range.near_m : range.far_m);
  const float gain = (1 / (range.invert ? range.far_m : range.near_m) - at_black) / white;
  return each_converted(
      levels, [=](Level level) { return std::max(0.0f, at_black + gain * static_cast<float>(level)); });
}

}  // namespace

Image<float> depth_from_shares(ImageView<const float> shares, const DepthRange& range) {
  return spread_over(range, shares, 1);
}

Image<float> depth_from_levels(ImageView<const std::uint16_t> levels, int white,
                               const SourceOptions& options) {
  constexpr float full = 65535;
  const DepthRange& range = options.depth_range;
  if (options.depth_kind != DepthKind::distance) return spread_over(range, levels, full);
  const auto stored = [gain = static_cast<float>(white) / full](float level) {
    return std::rint(gain * level);
  };
  // A sensor's first frames are often empty.
  return to_inverse_depth(
             {.values = each_converted(levels, stored), .kind = DepthKind::distance, .in_metres = true},
             range)
      .value_or(Image<float>({.width = 1, .height = 1}, 1 / range.far_m));
}

Result<Image<float>> depth_from_file(const Path& file, const SourceOptions& options) {
  ORIEL_TRY(DepthMap map, read_depth(file, options.depth_encoding));
  if (options.depth_kind) {
    map.kind = *options.depth_kind;
    map.in_metres = map.kind == DepthKind::distance;
  }
  if (std::optional<Image<float>> depth = to_inverse_depth(std::move(map), options.depth_range))
    return *std::move(depth);
  return fail(Errc::bad_file, "{}: has no valid depth value; pass another --depth", utf8(file));
}

bool is_colourful(ImageView<const Rgba8> picture) {
  constexpr int most_grey_spread = 12;
  std::int64_t spread = 0;
  for (int y = 0; y < picture.height(); ++y)
    for (const Rgba8 pixel : std::span(picture.row(y), picture.width()))
      spread += std::max({pixel.r, pixel.g, pixel.b}) - std::min({pixel.r, pixel.g, pixel.b});
  return spread > most_grey_spread * picture.size().area();
}

}  // namespace oriel
