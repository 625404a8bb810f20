#include "prepare/pinned.hpp"

#include "prepare/filler.hpp"

namespace oriel {

std::optional<Lifted> lift_out(const Repair& repair, ImageView<const Rgba8> colour, const MarkedArea& area) {
  // Compression and sharpening leave a rim round letters, which must not stay in the scene.
  constexpr int rim_px = 2;
  Mask region = painted_region(repair.marks, area, colour.size());
  if (snaps_to_edges(repair)) region = distinct_within(region, colour);
  const std::vector<Point> texels = points_of(region);
  if (texels.empty()) return std::nullopt;
  Point least = texels.front();
  Point most = least;
  for (const Point p : texels) {
    least = glm::min(least, p);
    most = glm::max(most, p);
  }
  Image<Rgba8> picture({.width = most.x - least.x + 1, .height = most.y - least.y + 1}, Rgba8{});
  for (const Point p : texels) at(picture, p - least) = to_texel(rgb(at(colour, p)));

  const vec2 whole = extent_of(colour.size());
  const vec2 centre = vec2(least + most + 1) / 2.0f / whole;
  const float height = static_cast<float>(picture.height()) / whole.y;
  return Lifted{.overlay = {.pixels = std::make_shared<const Image<Rgba8>>(std::move(picture)),
                            .at = Vec2{centre.x, centre.y},
                            .size = height,
                            .stand = Stand::on_frame},
                .hole = dilated(region, rim_px)};
}

void paint_over(Image<Rgba8>& colour, const Mask& hole, Size scaled, Rect crop) {
  constexpr int filter_px = 1;  // Resizing the photo spreads what was in the hole.
  const Size size = colour.size();
  const vec2 scale = extent_of(hole.size()) / extent_of(scaled);
  Mask holes(size);
  parallel_texels(size, [&](Point p) {
    at(holes, p) = at(hole, texel_near(hole.size(), (vec2(p + Point(crop.x, crop.y)) + 0.5f) * scale - 0.5f));
  });
  holes = dilated(holes, filter_px);
  const std::ptrdiff_t count = std::ranges::count(holes.pixels(), 1);
  if (count == 0 || count == size.area()) return;

  Sheet sheet{.colour = colour.clone(), .disparity = Image<float>(size, 0)};
  Mask unfit = holes.clone();
  parallel_texels(size, [&](Point p) {
    if (!inside(size, p - 2 * guard_px) || !inside(size, p + 2 * guard_px)) at(unfit, p) = 1;
  });
  const PrepareOptions options;
  const float widest_px = std::sqrt(static_cast<float>(count));
  const Filler filler(options, [&] { return patch_library(sheet, unfit, colour, Point(0), widest_px); });
  // Only a learned fill can fail.
  std::ignore = filler.fill(sheet, holes, 1);
  for (const Point p : points_of(holes)) at(colour, p) = to_texel(rgb(at(sheet.colour, p)));
}

}  // namespace oriel
