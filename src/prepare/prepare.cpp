#include "prepare/prepare.hpp"

#include <utility>

#include "prepare/cliffs.hpp"
#include "prepare/disparity.hpp"
#include "prepare/filler.hpp"
#include "prepare/peel.hpp"
#include "prepare/snap.hpp"

namespace oriel {
namespace {

/// Edges are found as if near moved against far by at least this share of the width, so that a small
/// move draws them as a larger one does.
constexpr float least_parallax = 0.01f;

/// Where the photo lies in the layers. The renderer's guard and the cubic filter need a few more texels.
Rect photo_area(Size photo, const Margins& margins) {
  return {.x = margins.left + 2 * guard_px,
          .y = margins.top + 2 * guard_px,
          .width = photo.width,
          .height = photo.height};
}

/// The photo with its border repeated out to `size`.
Sheet padded(ImageView<const Rgba8> colour, const Image<float>& disparity, Size size, Rect area) {
  Sheet sheet{.colour = Image<Rgba8>(size), .disparity = Image<float>(size)};
  parallel_for(size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) {
      const Point from = clamped(area.size(), {x - area.x, y - area.y});
      sheet.colour(x, y) = at(colour, from);
      sheet.colour(x, y).a = 255;
      sheet.disparity(x, y) = at(disparity, from);
    }
  });
  return sheet;
}

Mask outside_of(Rect area, Size size) {
  Mask mask(size, 1);
  for (int y = area.y; y < area.y + area.height; ++y) std::fill_n(&mask(area.x, y), area.width, 0);
  return mask;
}

MatteScale matte_scale(Size photo) {
  const float side_px = std::sqrt(static_cast<float>(photo.area()));
  return {.unit_px = std::max(0.9f, side_px / 800), .reach_px = std::max(8.0f, 0.022f * side_px)};
}

/// Extends the photo into its margin, then peels it for as long as there are cliffs and layers to spare.
Result<std::vector<Sheet>> layers_of(Sheet sheet, Rect area, float parallax_px, const PrepareOptions& options,
                                     const Monitor& monitor) {
  MatteScale scale = matte_scale(area.size());
  const Mask margin = outside_of(area, sheet.size());
  const Filler filler(options, sheet, margin, parallax_px, static_cast<int>(scale.unit_px));
  ORIEL_CHECK(filler.fill(sheet, margin, 0));
  filler.mark(sheet, margin, nullptr);

  std::vector<Sheet> layers;
  for (int behind = 1; behind < options.layer_limit; ++behind) {
    if (monitor.cancelled()) return fail(Errc::cancelled, "stopped while the photo was being prepared");
    const std::vector<Cliff> cliffs = find_cliffs(sheet);
    if (cliffs.empty()) break;
    Peeled peeled = peel(sheet, cliffs, scale);
    ORIEL_CHECK(filler.fill(peeled.behind, peeled.holes, behind));
    finish_front(peeled, sheet);
    filler.mark(peeled.behind, peeled.holes, &peeled.front);
    if (!layers.empty()) clear_band_ends(peeled.front, sheet);
    layers.push_back(std::move(peeled.front));
    sheet = std::move(peeled.behind);
    scale.reach_px = 2 * scale.unit_px;  // Hidden outlines are guesses, and have no hair.
  }
  if (!layers.empty()) clear_band_ends(sheet, sheet);
  layers.push_back(std::move(sheet));
  return layers;
}

/// Packs finished layers, whose disparity is `shift_px_m` times the inverse depth past `farthest`.
LayeredImage assemble(const std::vector<Sheet>& layers, const Lens& lens, float farthest, float shift_px_m) {
  const Size size = layers.front().size();
  const Size stacked{.width = size.width, .height = size.height * static_cast<int>(layers.size())};
  const float most_px = std::ranges::max(layers.front().disparity.pixels());
  LayeredImage scene{.size = size,
                     .colour = Image<Rgba8>(stacked),
                     .nearness = Image<Nearness>(stacked),
                     .lens = lens,
                     .depth = {.farthest = farthest, .nearest = farthest + most_px / shift_px_m}};
  const float nearness_per_px = most_px > 0 ? max_nearness / most_px : 0;
  parallel_for(stacked.height, [&](int row) {
    const Sheet& layer = layers[row / size.height];
    const int y = row % size.height;
    std::copy_n(layer.colour.row(y), size.width, scene.colour.row(row));
    std::transform(
        layer.disparity.row(y), layer.disparity.row(y) + size.width, scene.nearness.row(row),
        [&](float disparity) {
          return static_cast<Nearness>(std::clamp(disparity * nearness_per_px + 0.5f, 0.0f, max_nearness));
        });
  });
  scene.tiles = bound_tiles(scene);
  return scene;
}

}  // namespace

Result<LayeredImage> prepare(const PhotoPart& photo, const PrepareOptions& options, const Monitor& monitor) {
  assert(options.layer_limit >= 1 && options.layer_limit <= max_layers);
  assert(options.fill != Fill::learned || options.inpaint);
  const Rect area = photo_area(photo.colour.size(), options.margins);
  const Size size{.width = area.x + area.width + options.margins.right + 2 * guard_px,
                  .height = area.y + area.height + options.margins.bottom + 2 * guard_px};
  if (size.area() > max_layer_texels || std::max(size.width, size.height) > max_layer_side_px)
    return fail(Errc::too_large,
                "this view needs layers of {}x{}, which is too many texels; give a smaller --size",
                size.width, size.height);

  Image<float> disparity = resampled_depth(photo);
  const auto [farthest, nearest] = std::ranges::minmax(disparity.pixels());
  const float span = nearest - farthest;
  const float least_shift = least_parallax * static_cast<float>(area.width) / std::max(span, 1e-9f);
  const float shift_px_m = std::max(options.shift_px_m, least_shift);
  for (float& value : disparity.pixels()) value = (value - farthest) * shift_px_m;
  if (options.layer_limit > 1) snap_to_outlines(disparity, photo.colour, depth_texel_px(photo));

  Sheet sheet = padded(photo.colour, std::exchange(disparity, {}), size, area);
  ORIEL_TRY(const std::vector<Sheet> layers,
            layers_of(std::move(sheet), area, span * shift_px_m, options, monitor));
  return assemble(layers, cropped(photo.lens, -vec2(area.x, area.y)), farthest, shift_px_m);
}

}  // namespace oriel
