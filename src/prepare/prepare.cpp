#include "prepare/prepare.hpp"

#include <utility>

#include "core/memory.hpp"
#include "prepare/cliffs.hpp"
#include "prepare/disparity.hpp"
#include "prepare/filler.hpp"
#include "prepare/outlines.hpp"
#include "prepare/peel.hpp"
#include "prepare/snap.hpp"

namespace oriel {
namespace {

// The most memory that preparing takes, with the photo itself.
constexpr int bytes_per_texel = 16;
constexpr int bytes_per_layer = 6;
constexpr int deep_bytes = sizeof(Rgba16);  // For the photo, and for each layer.

Result<> check_not_stopped(const Monitor& monitor) {
  if (monitor.cancelled()) return fail(Errc::cancelled, "stopped while the photo was being prepared");
  return {};
}

/// Where the photo lies in the layers. The renderer's guard and the cubic filter need a few more texels.
Rect photo_area(Size photo, const Margins& margins) {
  return {.x = margins.left + 2 * guard_px,
          .y = margins.top + 2 * guard_px,
          .width = photo.width,
          .height = photo.height};
}

Size layer_size(Size photo, const Margins& margins) {
  const Rect area = photo_area(photo, margins);
  return {.width = area.x + area.width + margins.right + 2 * guard_px,
          .height = area.y + area.height + margins.bottom + 2 * guard_px};
}

float greatest(const Image<float>& values) {
  return std::ranges::max(collect_rows<float>(values.height(), [&](int y, std::vector<float>& found) {
    found.push_back(std::ranges::max(std::span(values.row(y), values.width())));
  }));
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
  Mask mask = filled<std::uint8_t>(size, 1);
  parallel_for(area.height, [&](int y) { std::fill_n(&mask(area.x, area.y + y), area.width, 0); });
  return mask;
}

/// The margin, and the texels that show more than one surface.
Mask unfit_to_copy(const Sheet& sheet, const std::vector<MatteTexel>& matte, const Mask& margin) {
  Mask unfit = copied(margin);
  for (const Cliff& cliff : find_cliffs(sheet)) at(unfit, cliff.at) = at(unfit, cliff.across) = 1;
  for (const MatteTexel& texel : matte) at(unfit, texel.at) = 1;
  return unfit;
}

/// A sheet that is finished, in the renderer's smaller form.
struct Layer {
  Image<Rgba8> colour;
  Image<Nearness> nearness;
};

/// `nearest` is the disparity that becomes `max_nearness`.
Layer layer_of(Sheet sheet, float nearest) {
  const Size size = sheet.size();
  const float gain = nearest > 0 ? max_nearness / nearest : 0;
  Layer layer{.colour = std::move(sheet.colour), .nearness = Image<Nearness>(size)};
  parallel_for(size.height, [&](int y) {
    std::transform(sheet.disparity.row(y), sheet.disparity.row(y) + size.width, layer.nearness.row(y),
                   [gain](float disparity) {
                     return static_cast<Nearness>(std::clamp(disparity * gain + 0.5f, 0.0f, max_nearness));
                   });
  });
  return layer;
}

/// Empties `layers` as it goes, so that no more than one is held twice.
LayeredImage stacked(std::vector<Layer> layers) {
  const Size size = layers.front().colour.size();
  const Size whole{.width = size.width, .height = size.height * static_cast<int>(layers.size())};
  LayeredImage scene{.size = size, .colour = Image<Rgba8>(whole), .nearness = Image<Nearness>(whole)};
  for (int top = 0; Layer& kept : layers) {
    const Layer layer = std::move(kept);
    parallel_for(size.height, [&](int y) {
      std::copy_n(layer.colour.row(y), size.width, scene.colour.row(top + y));
      std::copy_n(layer.nearness.row(y), size.width, scene.nearness.row(top + y));
    });
    top += size.height;
  }
  scene.tiles = bound_tiles(scene);
  return scene;
}

/// With few layers left, they go to the cliffs that would show most: for each peeling, those that are this
/// share as high as any close by.
constexpr std::array<float, max_layers - 1> least_cliff_shares{ripple_share, 0.2f, 0.5f};

/// Colours those holes of a sheet that another picture shows, so that only the rest are invented.
struct Borrower {
  const SeenElsewhere* seen;
  Point corner;
  DisparityScale scale;

  void fill(Sheet& sheet, Mask& holes) const {
    if (!*seen) return;
    parallel_texels(sheet.size(), [&](Point p) {
      if (at(holes, p) == 0) return;
      const std::optional<Rgba8> colour = (*seen)(p - corner, scale.inverse_depth_of(at(sheet.disparity, p)));
      if (!colour) return;
      at(sheet.colour, p) = *colour;
      at(holes, p) = 0;
    });
  }
};

struct Peeling {
  Borrower borrower;
  const Filler* filler;
  int layer_limit;
  float px_per_disparity;
  float nearest;
};

/// Peels a sheet for as long as there are cliffs and layers to spare. `invented` marks what the photo does
/// not show.
Result<std::vector<Layer>> layers_of(Sheet sheet, Mask invented, std::vector<MatteTexel> matte,
                                     const Peeling& peeling, const Monitor& monitor) {
  std::vector<Layer> layers;
  for (int behind = 1; behind < peeling.layer_limit; ++behind) {
    const std::vector<Cliff> cliffs =
        highest_cliffs(sheet, find_cliffs(sheet), least_cliff_shares[behind - 1]);
    if (cliffs.empty()) break;
    std::vector<Point> unseen_outline;
    for (const Cliff& cliff : cliffs)
      if (at(invented, cliff.at) != 0) unseen_outline.push_back(cliff.at);
    invented = {};

    ORIEL_CHECK(check_not_stopped(monitor));
    Peeled peeled = peel(std::move(sheet), cliffs, std::exchange(matte, {}), peeling.px_per_disparity);
    ORIEL_CHECK(check_not_stopped(monitor));
    invented = copied(peeled.holes);
    peeling.borrower.fill(peeled.behind, peeled.holes);
    ORIEL_CHECK(peeling.filler->fill(peeled.behind, peeled.holes, behind));
    soften_outlines(peeled.front, unseen_outline);
    finish_front(peeled);
    peeling.filler->mark(peeled.behind, peeled.holes, &peeled.front);
    layers.push_back(layer_of(std::move(peeled.front), peeling.nearest));
    sheet = std::move(peeled.behind);
    for (const MatteTexel& texel : peeled.matte) at(invented, texel.at) = 0;
  }
  if (!layers.empty()) clear_band_ends(sheet);
  layers.push_back(layer_of(std::move(sheet), peeling.nearest));
  return layers;
}

OutlinedDepth outlined_depth(const PhotoPart& photo, const DisparityScale& scale,
                             const PrepareOptions& options) {
  if (options.layer_limit > 1) return place_outlines(photo, scale);
  Image<float> depth = options.snaps ? snapped_depth(photo.colour, photo.inverse_depth, photo.depth_area)
                                     : resampled_depth(photo);
  for (float& value : depth.pixels()) value = scale.disparity_of(value);
  return {.disparity = std::move(depth)};
}

}  // namespace

Result<> check_preparable(Size photo, const PrepareOptions& options) {
  const Size size = layer_size(photo, options.margins);
  if (size.area() > max_layer_texels || std::max(size.width, size.height) > max_layer_side_px)
    return fail(Errc::too_large,
                "this view needs layers of {}x{}, which is too many texels; give a smaller --size",
                size.width, size.height);
  const int deep = options.deep ? deep_bytes : 0;
  const double needed = static_cast<double>(size.area()) *
                        (bytes_per_texel + deep + (bytes_per_layer + deep) * options.layer_limit);
  if (const auto limit = static_cast<double>(memory_limit_bytes()); needed > limit)
    return fail(
        Errc::too_large,
        "this view needs layers of {}x{}, and so about {:.1f} GB of memory where there is {:.1f} GB; give a "
        "smaller --size",
        size.width, size.height, needed / 1e9, limit / 1e9);
  return {};
}

Result<LayeredImage> prepare(const PhotoPart& photo, const PrepareOptions& options, const Monitor& monitor) {
  assert(options.layer_limit >= 1 && options.layer_limit <= max_layers);
  assert(options.fill != Fill::learned || options.inpaint);
  ORIEL_CHECK(check_preparable(photo.colour.size(), options));
  const Rect area = photo_area(photo.colour.size(), options.margins);
  const Point corner(area.x, area.y);
  const DisparityScale scale = disparity_scale(photo.inverse_depth, photo.least_span);
  OutlinedDepth depth = outlined_depth(photo, scale, options);
  ORIEL_CHECK(check_not_stopped(monitor));
  float nearest = greatest(depth.disparity);
  for (MatteTexel& texel : depth.matte) {
    texel.at += corner;
    nearest = std::max(nearest, texel.near);
  }
  nearest = std::clamp(nearest, 0.0f, scale.most);

  Sheet sheet = padded(photo.colour, std::exchange(depth.disparity, {}),
                       layer_size(area.size(), options.margins), area);
  const float px_per_disparity = options.shift_px_m / scale.per_unit;
  Mask margin = outside_of(area, sheet.size());
  const Filler filler(options, [&] {
    return patch_library(sheet, unfit_to_copy(sheet, depth.matte, margin), photo.colour, corner,
                         full_disparity * px_per_disparity);
  });
  const Borrower borrower{&photo.seen_elsewhere, corner, scale};
  borrower.fill(sheet, margin);
  ORIEL_CHECK(filler.fill(sheet, margin, 0));
  filler.mark(sheet, margin, nullptr);
  if (photo.seen_elsewhere) margin = outside_of(area, sheet.size());

  const Peeling peeling{.borrower = borrower,
                        .filler = &filler,
                        .layer_limit = options.layer_limit,
                        .px_per_disparity = px_per_disparity,
                        .nearest = nearest};
  ORIEL_TRY(std::vector<Layer> layers,
            layers_of(std::move(sheet), std::move(margin), std::move(depth.matte), peeling, monitor));
  LayeredImage scene = stacked(std::move(layers));
  scene.lens = cropped(photo.lens, -vec2(corner));
  scene.depth = {.farthest = scale.farthest, .nearest = scale.inverse_depth_of(nearest)};
  return scene;
}

}  // namespace oriel
