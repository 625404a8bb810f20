#include "render/splat/flat_scene.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "core/parallel.hpp"

namespace oriel {
namespace {

/// Two neighbours in a depth map, and the share of the second.
struct DepthTap {
  int first;
  int second;
  float share;
};

DepthTap depth_tap(int texel, int texels, int samples, bool wraps) {
  const double at = (texel + 0.5) * samples / texels - 0.5;
  const int first = static_cast<int>(std::floor(at));
  const auto inside = [&](int i) { return wraps ? (i + samples) % samples : std::clamp(i, 0, samples - 1); };
  return {.first = inside(first), .second = inside(first + 1), .share = static_cast<float>(at - first)};
}

InverseDepthRange range_of_depth(ImageView<const float> depth) {
  // Floats that are not negative sort as their bits do, and the compiler vectorises a search for those.
  std::vector<std::int32_t> least(depth.height());
  std::vector<std::int32_t> most(depth.height());
  parallel_for(depth.height(), [&](int y) {
    std::int32_t low = std::numeric_limits<std::int32_t>::max();
    std::int32_t high = 0;
    for (const float value : std::span(depth.row(y), depth.width())) {
      low = std::min(low, std::bit_cast<std::int32_t>(value));
      high = std::max(high, std::bit_cast<std::int32_t>(value));
    }
    least[y] = std::max(low, 0);
    most[y] = high;
  });
  return {.farthest = std::bit_cast<float>(std::ranges::min(least)),
          .nearest = std::bit_cast<float>(std::ranges::max(most))};
}

/// Fills a row's ends, from `first` and `count` texels on.
template <class Texel>
void extend_row(std::span<Texel> row, int first, int count, bool wraps) {
  for (int i = 0; i < first; ++i) row[first - 1 - i] = row[first + (wraps ? count - 1 - i % count : 0)];
  for (int i = 0; first + count + i < std::ssize(row); ++i)
    row[first + count + i] = row[first + (wraps ? i % count : count - 1)];
}

Result<> copy_with_border(ImageView<const Rgba8> colour, const DeepView& deep, ImageView<const float> depth,
                          Rect crop, const Margins& margins, bool wraps, LayeredImage& scene) {
  const int width = crop.width;
  const int left = margins.left + flat_border_px;
  const int top = margins.top + flat_border_px;
  const Size size{.width = left + width + margins.right + flat_border_px,
                  .height = top + crop.height + margins.bottom + flat_border_px};
  if (size.area() > max_layer_texels || std::max(size.width, size.height) > max_layer_side_px)
    return fail(Errc::too_large, "a picture of {}x{} is too large to warp; give a smaller --size", width,
                crop.height);
  if (scene.colour.size() != size || scene.deep.empty() != deep.empty())
    scene = {.size = size,
             .colour = Image<Rgba8>(size),
             .nearness = Image<Nearness>(size),
             .deep = deep.empty() ? Image<Rgba16>() : Image<Rgba16>(size)};
  scene.space = deep.space;
  scene.depth = range_of_depth(depth);
  const float farthest = scene.depth.farthest;
  const float gain = max_nearness / std::max(scene.depth.span(), 1e-9f);
  const auto quantised = [=](float inverse_depth) {
    return static_cast<Nearness>(std::clamp((inverse_depth - farthest) * gain + 0.5f, 0.0f, 65535.0f));
  };

  std::vector<DepthTap> across(width);
  for (int x = 0; x < width; ++x) across[x] = depth_tap(crop.x + x, colour.width(), depth.width(), wraps);
  parallel_for(size.height, [&](int row) {
    const int y = crop.y + std::clamp(row - top, 0, crop.height - 1);
    Nearness* const nearness = scene.nearness.row(row) + left;
    std::copy_n(colour.row(y) + crop.x, width, scene.colour.row(row) + left);
    if (depth.size() == colour.size()) {
      std::ranges::transform(std::span(depth.row(y) + crop.x, width), nearness, quantised);
    } else {
      const DepthTap down = depth_tap(y, colour.height(), depth.height(), /*wraps=*/false);
      std::vector<float> between(depth.width());
      std::transform(depth.row(down.first), depth.row(down.first) + depth.width(), depth.row(down.second),
                     between.begin(), [&](float a, float b) { return a + (b - a) * down.share; });
      std::ranges::transform(across, nearness, [&](const DepthTap& tap) {
        return quantised(between[tap.first] + (between[tap.second] - between[tap.first]) * tap.share);
      });
    }
    extend_row(std::span(scene.colour.row(row), size.width), left, width, wraps);
    extend_row(std::span(scene.nearness.row(row), size.width), left, width, wraps);
    if (deep.empty()) return;
    std::copy_n(deep.pixels.row(y) + crop.x, width, scene.deep.row(row) + left);
    extend_row(std::span(scene.deep.row(row), size.width), left, width, wraps);
  });
  return {};
}

template <class Pixel>
void blacken_ends(Image<Pixel>& colour, const SpherePart& part) {
  const auto [width, height] = colour.size();
  constexpr float slack_deg = 0.01f;
  for (int y = 0; y < height; ++y) {
    Pixel* const row = colour.row(y);
    if ((y < flat_border_px && part.north_deg < 90 - slack_deg) ||
        (y >= height - flat_border_px && part.north_deg - part.height_deg > slack_deg - 90)) {
      std::fill_n(row, width, Pixel{});
    } else if (!part.wraps()) {
      std::fill_n(row, flat_border_px, Pixel{});
      std::fill_n(row + width - flat_border_px, flat_border_px, Pixel{});
    }
  }
}

}  // namespace

Result<> flatten(const Panorama& panorama, LayeredImage& scene) {
  const SpherePart& part = panorama.part;
  ORIEL_CHECK(copy_with_border(panorama.colour, panorama.deep, panorama.inverse_depth,
                               {.width = panorama.colour.width(), .height = panorama.colour.height()}, {},
                               part.wraps(), scene));
  blacken_ends(scene.colour, part);
  blacken_ends(scene.deep, part);
  return {};
}

Result<> flatten(ImageView<const Rgba8> colour, ImageView<const float> inverse_depth,
                 const Coverage& coverage, LayeredImage& scene, const DeepView& deep) {
  ORIEL_CHECK(
      copy_with_border(colour, deep, inverse_depth, coverage.crop, coverage.margins, /*wraps=*/false, scene));
  scene.lens =
      cropped(coverage.lens, -vec2(coverage.margins.left, coverage.margins.top) - float{flat_border_px});
  return {};
}

}  // namespace oriel
