#include "prepare/prepare.hpp"

#include <optional>
#include <utility>

#include "prepare/disparity.hpp"
#include "prepare/hidden_depth.hpp"
#include "prepare/patch_fill.hpp"
#include "prepare/peel.hpp"
#include "prepare/smooth_fill.hpp"
#include "prepare/snap.hpp"

namespace oriel {
namespace {

/// Edges are found as if near moved against far by at least this share of the width, so that a small
/// move draws them as a larger one does.
constexpr float least_parallax = 0.01f;

/// Where the photo lies in the layers. The renderer's guard and the cubic filter need a few more texels.
Rect photo_area(Size photo, const Margins& margins) {
  return {.x = margins.left + 2 * guard_px, .y = margins.top + 2 * guard_px, .width = photo.width, .height = photo.height};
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
  return {.grow_px = std::max(TUNE(GROW, 0.6), side_px / 1200), .reach_px = std::max(8.0f, side_px * TUNE(REACH, 0.022))};
}

/// Colours holes in the way that the options ask for.
class Filler {
 public:
  Filler(Fill fill, const Sheet& photo, const Mask& margin, float parallax_px, float outline_px) {
    if (fill != Fill::patches) return;
    Mask outlines(photo.size(), 0);
    for (const Cliff& cliff : find_cliffs(photo, TUNE(JUMP, 2))) at(outlines, cliff.at) = at(outlines, cliff.across) = 1;
    Mask unfit = dilated(outlines, static_cast<int>(outline_px));
    std::ranges::transform(unfit.pixels(), margin.pixels(), unfit.pixels().begin(), std::bit_or<std::uint8_t>());
    library_ = patch_library(photo, unfit, parallax_px);
  }

  void operator()(Sheet& sheet, const Mask& holes) const {
    if (library_) {
      fill_with_patches(sheet, holes, *library_);
      return;
    }
    fill_smoothly(sheet.colour, sheet.disparity, holes);
    for (const Point p : points_of(holes)) at(sheet.colour, p).a = 255;
  }

 private:
  std::optional<PatchLibrary> library_;
};

/// Paints the holes that `cover`, if any, hides completely.
void paint_holes(Sheet& sheet, const Mask& holes, const Sheet* cover) {
  for (const Point p : points_of(holes))
    if (cover == nullptr || at(cover->colour, p).a == 255) at(sheet.colour, p) = hole_colour;
}

/// Packs finished layers. `depth_of` turns a disparity back into inverse depth.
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
    std::transform(layer.disparity.row(y), layer.disparity.row(y) + size.width, scene.nearness.row(row),
                   [&](float disparity) { return static_cast<Nearness>(std::clamp(disparity * nearness_per_px + 0.5f, 0.0f, max_nearness)); });
  });
  scene.tiles = bound_tiles(scene);
  return scene;
}

}  // namespace

Result<LayeredImage> prepare(const Photo& photo, const PrepareOptions& options, const Monitor& monitor) {
  assert(options.layer_limit >= 1 && options.layer_limit <= max_layers);
  lap("start");
  Image<float> disparity = resampled_depth(photo);
  const auto [farthest, nearest] = std::ranges::minmax(disparity.pixels());
  const float span = nearest - farthest;
  const float least_shift = least_parallax * static_cast<float>(photo.colour.width()) / std::max(span, 1e-9f);
  const float shift_px_m = std::max(options.shift_px_m, least_shift);
  for (float& value : disparity.pixels()) value = (value - farthest) * shift_px_m;
  lap("resample");
  if (options.layer_limit > 1 && TUNE(SNAP, 1) > 0) snap_to_outlines(disparity, photo.colour, depth_texel_px(photo));

  const Rect area = photo_area(photo.colour.size(), options.margins);
  const Size size{.width = area.x + area.width + options.margins.right + 2 * guard_px,
                  .height = area.y + area.height + options.margins.bottom + 2 * guard_px};
  Sheet sheet = padded(photo.colour, std::exchange(disparity, {}), size, area);
  const Mask margin = outside_of(area, size);
  MatteScale scale = matte_scale(area.size());
  lap("pad");
  const Filler fill(options.fill, sheet, margin, span * shift_px_m, 1.5f * scale.grow_px);
  lap("library");
  fill(sheet, margin);
  if (options.fill == Fill::holes) paint_holes(sheet, margin, nullptr);

  std::vector<Sheet> layers;
  while (std::ssize(layers) + 1 < std::min(options.layer_limit, (int)TUNE(NL, 4))) {
    if (monitor.cancelled()) return fail(Errc::cancelled, "stopped");
    const std::vector<Cliff> cliffs = find_cliffs(sheet, TUNE(JUMP, 2) + TUNE(JUMP1, 0) * static_cast<float>(layers.size()));
    lap("cliffs");
    if (cliffs.empty()) break;
    Peeled peeled = peel(sheet, cliffs, scale);
    if (TUNE(LAPS, 0) > 0) std::fprintf(stderr, "== cliffs %zu holes %zu\n", cliffs.size(), points_of(peeled.holes).size());
    fill(peeled.behind, peeled.holes);
    unmix_outlines(peeled, sheet);
    if (options.fill == Fill::holes) paint_holes(peeled.behind, peeled.holes, &peeled.front);
    if (!layers.empty()) clear_cliffs(peeled.front, sheet, false);
    layers.push_back(std::move(peeled.front));
    sheet = std::move(peeled.behind);
    scale.reach_px = 3 * scale.grow_px;
    lap("finish");
  }
  if (!layers.empty()) clear_cliffs(sheet, sheet, true);
  layers.push_back(std::move(sheet));
  auto scene = assemble(layers, cropped(photo.lens, -vec2(area.x, area.y)), farthest, shift_px_m);
  lap("assemble");
  return scene;
}

}  // namespace oriel
