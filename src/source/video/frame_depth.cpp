#include "source/video/frame_depth.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"
#include "source/depth/margins.hpp"

namespace oriel {

DepthMap stored_depth(const VideoFrame& frame, Rect area, const std::optional<FalseColour>& painted) {
  if (painted) return painted->decode(frame.pixels.view().crop(area));
  const ImageView<const std::uint16_t> levels = frame.levels.view().crop(area);
  const auto white = static_cast<float>(frame.white);
  Image<float> values(levels.size());
  parallel_for(levels.height(), [&](int y) {
    std::transform(levels.row(y), levels.row(y) + levels.width(), values.row(y),
                   [gain = white / 65535](std::uint16_t level) { return gain * static_cast<float>(level); });
  });
  return {.values = std::move(values), .step = 1, .white = white};
}

Image<float> with_fixed_range(DepthMap map, const DepthRange& range) {
  if (map.kind == DepthKind::distance) {
    if (std::exchange(map.step, 0.0f) > 0)
      for (float& value : map.values.pixels()) value = std::rint(value);
    // A sensor's first frames are often empty.
    return to_inverse_depth(std::move(map), range)
        .value_or(Image<float>({.width = 1, .height = 1}, 1 / range.far_m));
  }
  const bool is_disparity = map.kind == DepthKind::disparity;
  const bool black_is_far = is_disparity != range.invert;
  const float gain = (black_is_far ? -1.0f : 1.0f) / map.white;
  const float nearest = 1 / range.near_m;
  const float farthest = 1 / range.far_m;
  const float black = black_is_far ? 1 : 0;
  parallel_for(map.values.height(), [&](int y) {
    const std::span row(map.values.row(y), map.values.width());
    // A pass for each step, so that they run in vectors. NaN is farthest.
    const auto change = [&](auto step) { std::ranges::transform(row, row.begin(), step); };
    change([=](float value) { return std::min(1.0f, black + gain * value); });
    change([](float share) { return std::max(share, 0.0f); });
    if (is_disparity) {
      change([=](float farness) { return std::max(0.0f, nearest + farness * (farthest - nearest)); });
    } else {
      change([&](float farness) { return inverse_of_share(farness, range); });
    }
  });
  return std::move(map.values);
}

bool is_flat(const DepthMap& map) {
  const ValueRange range = range_of(map.values).value_or(ValueRange{});
  return range.most - range.least <= 3 * (map.step > 0 ? map.step : map.white / 255);
}

bool has_hues_on_the_left(ImageView<const Rgba8> frame) {
  const std::optional<PackedHalves> halves = packed_halves(frame.size(), Packing::depth_left);
  const auto is_hues = [&](Rect half) {
    const std::optional<FalseColour> painted = FalseColour::recognise(frame.crop(half));
    return painted && painted->scale().metres > 0 && !is_flat(painted->decode(frame.crop(half)));
  };
  return halves && is_hues(halves->depth) && !is_hues(halves->colour);
}

}  // namespace oriel
