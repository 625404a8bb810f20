#include "render/march/plan.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

namespace oriel {
namespace {

/// The slices that hold a nearness t with `at_zero + rate * t >= 0`.
std::uint32_t slices_where_positive(float at_zero, float rate) {
  const float at_top = at_zero + rate * (slice_count * slice_nearness);
  if ((at_zero >= 0) == (at_top >= 0)) return at_zero >= 0 ? ~0U : 0U;
  const int root = std::min(static_cast<int>(slice_count * at_zero / (at_zero - at_top)), slice_count - 1);
  return at_zero >= 0 ? slice_bits(0, root) : slice_bits(root, slice_count - 1);
}

/// The box of texels that a tile's rays pass through; it slides as they go deeper.
struct Footprint {
  EpipolarLine least;
  EpipolarLine most;

  /// The slices in which the box meets a column (axis 0) or a row (axis 1) of the scene's tiles.
  [[nodiscard]] std::uint32_t slices_over(int axis, int tile) const {
    const auto start = static_cast<float>(tile * tile_px);
    return slices_where_positive(most.origin[axis] + slack_px - start, most.slope[axis]) &
           slices_where_positive(start + tile_px + slack_px - least.origin[axis], -least.slope[axis]);
  }
};

Footprint footprint_of(const Rays& rays, vec2 first_pixel) {
  vec2 least = rays.through(first_pixel).origin;
  vec2 most = least;
  for (const vec2 corner : {vec2(1, 0), vec2(0, 1), vec2(1, 1)}) {
    const vec2 origin = rays.through(first_pixel + corner * float{tile_px - 1}).origin;
    least = glm::min(least, origin);
    most = glm::max(most, origin);
  }
  return {.least = {.origin = least, .slope = rays.slope_offset + rays.slope_gain * least},
          .most = {.origin = most, .slope = rays.slope_offset + rays.slope_gain * most}};
}

}  // namespace

TilePlan plan_tile(const LayeredImage& scene, const SceneView& view, int x, int y) {
  const Footprint box = footprint_of(view.rays, vec2(x, y));
  const vec2 speed = glm::max(glm::abs(box.least.slope), glm::abs(box.most.slope));
  TilePlan plan{.step = std::max(std::floor(1 / std::max({speed.x, speed.y, 1 / max_nearness})), least_step)};

  const vec2 last_tile(scene.tiles.width() - 1, scene.tiles.height() - 1);
  const auto tile_at = [&](vec2 texel) {
    return glm::ivec2(glm::clamp(texel / float{tile_px}, vec2(0), last_tile));
  };
  const glm::ivec2 first = tile_at(glm::min(box.least.origin, box.least.at(view.top())) - slack_px);
  const glm::ivec2 last = tile_at(glm::max(box.most.origin, box.most.at(view.top())) + slack_px);

  std::uint32_t solid = 0;   // Where opaque tiles have their first layer.
  std::uint32_t ragged = 0;  // Where the box is over a tile with an outline.
  std::uint32_t steepness = 0;
  for (int column = first.x; column <= last.x; ++column) {
    const std::uint32_t over_column = box.slices_over(0, column) & slice_bits(0, view.top_slice);
    for (int row = first.y; row <= last.y; ++row) {
      const std::uint32_t over = over_column & box.slices_over(1, row);
      const TileBounds& tile = scene.tiles(column, row);
      for (int layer = 0; layer < max_layers; ++layer) plan.slices[layer] |= tile.slices[layer] & over;
      if (tile.opaque == 0) {
        ragged |= over;
      } else if ((tile.slices[0] & over) != 0) {
        solid |= tile.slices[0] & over;
        steepness = std::max(steepness, tile.steepness);
      }
    }
  }

  if (solid == 0) return plan;
  const Run run = nearest_run(solid);
  const bool in_the_clear = (ragged & (run.bits() | run.bits() << 1 | run.bits() >> 1)) == 0;
  const bool nothing_nearer = plan.occupied() >> run.last == 1;
  if (in_the_clear && nothing_nearer && static_cast<float>(steepness) < gentle_slope * plan.step)
    plan.smooth_at = (run.top() + run.bottom()) / 2;
  return plan;
}

}  // namespace oriel
