#include "track/dark_spot.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>
#include <vector>

#include "track/bilinear.hpp"

namespace oriel {
namespace {

/// The greys of an eye at the same fineness whatever its size. The shadow and the lashes at the lids would
/// join up with the pupil, so cells there are infinite, as are all outside.
struct EyeCells {
  static constexpr int side = 96;
  static constexpr float outside = std::numeric_limits<float>::infinity();

  vec2 corner_px;
  float cell_px;
  Image<float> greys;

  [[nodiscard]] vec2 pixel_of(glm::ivec2 cell) const { return corner_px + cell_px * vec2(cell); }
};

EyeCells cells_of(ImageView<const Rgba8> picture, const Lids& lids) {
  const Rect area = lids.area(0, picture.size());
  EyeCells cells{.corner_px = vec2(area.x, area.y),
                 .cell_px = static_cast<float>(std::max(area.width, area.height)) / EyeCells::side,
                 .greys = Image<float>({EyeCells::side, EyeCells::side})};
  const float rim_px = 0.2f * lids.margin_px(lids.to_picture({lids.width() / 2, 0.5f}));
  for (int y = 0; y < EyeCells::side; ++y)
    for (int x = 0; x < EyeCells::side; ++x) {
      const vec2 pixel = cells.pixel_of({x, y});
      cells.greys(x, y) =
          lids.margin_px(pixel) > rim_px ? grey_of(bilinear_colour(picture, pixel)) : EyeCells::outside;
    }
  return cells;
}

/// The pixels of the cells that join `seed` and are darker than `limit`, and of those between them in each
/// row, where a catchlight lies.
std::vector<vec2> patch_round(EyeCells cells, glm::ivec2 seed, float limit) {
  std::vector<glm::ivec2> rows(EyeCells::side, {EyeCells::side, -1});  // The first and the last of each.
  for (std::vector<glm::ivec2> waiting{seed}; !waiting.empty();) {
    const glm::ivec2 at = waiting.back();
    waiting.pop_back();
    if (std::min(at.x, at.y) < 0 || std::max(at.x, at.y) >= EyeCells::side || cells.greys(at.x, at.y) > limit)
      continue;
    cells.greys(at.x, at.y) = EyeCells::outside;
    rows[at.y] = {std::min(rows[at.y][0], at.x), std::max(rows[at.y][1], at.x)};
    waiting.insert(waiting.end(), {{at.x - 1, at.y}, {at.x + 1, at.y}, {at.x, at.y - 1}, {at.x, at.y + 1}});
  }
  std::vector<vec2> patch;
  for (int y = 0; y < EyeCells::side; ++y)
    for (int x = rows[y][0]; x <= rows[y][1]; ++x) patch.push_back(cells.pixel_of({x, y}));
  return patch;
}

/// The ellipse with the same second moments.
IrisDisc ellipse_like(std::span<const vec2> patch) {
  const auto count = static_cast<float>(patch.size());
  vec2 mean(0);
  for (const vec2 point : patch) mean += (point - patch[0]) / count;
  const vec2 centre = patch[0] + mean;
  vec3 moments(0);  // Of xx, yy and xy.
  for (const vec2 point : patch) {
    const vec2 offset = point - centre;
    moments += vec3(offset * offset, offset.x * offset.y) / count;
  }
  const float spread = std::hypot(moments.x - moments.y, 2 * moments.z);
  const float angle = std::atan2(2 * moments.z, moments.x - moments.y) / 2;
  // The threshold cuts off the rim, which must go along or it would stay behind as a ring.
  constexpr float growth = 1.25f;
  const auto half_axis = [&](float sign) {
    return growth * std::sqrt(2 * std::max(moments.x + moments.y + sign * spread, 0.f)) + 0.5f;
  };
  return {.centre = centre,
          .radius = half_axis(1),
          .along = perpendicular({std::cos(angle), std::sin(angle)}),
          .roundness = half_axis(-1) / half_axis(1),
          .has_white = false};
}

}  // namespace

std::optional<IrisDisc> dark_spot(ImageView<const Rgba8> picture, const Lids& lids) {
  EyeCells cells = cells_of(picture, lids);
  const vec2 middle = lids.to_picture({lids.width() / 2, 0.5f});
  std::vector<float> greys;
  glm::ivec2 seed(0);
  float least_cost = EyeCells::outside;
  for (int y = 0; y < EyeCells::side; ++y)
    for (int x = 0; x < EyeCells::side; ++x) {
      if (cells.greys(x, y) == EyeCells::outside) continue;
      greys.push_back(cells.greys(x, y));
      // The corners are dark too.
      constexpr float levels_per_width = 150;
      const float cost =
          greys.back() + levels_per_width * glm::distance(cells.pixel_of({x, y}), middle) / lids.width();
      if (cost < least_cost) std::tie(seed, least_cost) = std::pair(glm::ivec2(x, y), cost);
    }
  if (greys.empty()) return std::nullopt;
  std::ranges::sort(greys);
  const float dark = cells.greys(seed.x, seed.y);
  const float light = greys[greys.size() * 3 / 4];
  constexpr float least_contrast = 25;
  if (light - dark < least_contrast) return std::nullopt;
  return ellipse_like(patch_round(std::move(cells), seed, std::lerp(dark, light, 0.35f)));
}

}  // namespace oriel
