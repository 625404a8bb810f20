#include "prepare/snap.hpp"

#include "prepare/disparity.hpp"
#include "prepare/five_taps.hpp"
#include "prepare/settle.hpp"

namespace oriel {
namespace {

/// How much the map's own say weighs against that of a pixel's colour.
constexpr float map_weight = 0.5f;
/// A pixel of mixed colour goes with the near side, or it would stay behind as a ghost.
constexpr float least_near_share = 0.3f;

/// A map with this many texels for each pixel is as fine as the picture.
constexpr float sharp_scale = 0.66f;

bool is_sharp(ImageView<const float> inverse_depth, const DisparityScale& scale, Rect depth_area) {
  if (GridMapping::stretching(inverse_depth.size(), depth_area).scale.x < sharp_scale) return false;
  const EdgeSurvey edges = survey_edges(inverse_depth, scale.per_unit);
  return !edges.is_blurred() && !edges.is_crowded();
}

/// Joint bilateral upsampling (Kopf et al. 2007) of which side a pixel is on, in place of its depth.
float voted_share(const Surfaces& surfaces, const Image<Rgba8>& guide, Point texel, const Sides& own,
                  vec3 colour, int reach) {
  vec2 votes = map_weight * vec2(own.share, 1);
  for (int stride = 1; stride <= reach; ++stride) {
    for (const Point way : eight_ways) {
      const Point q = clamped(surfaces.size(), texel + stride * way);
      const float share = share_in(surfaces, own, q);
      const float like = likeness(rgb(at(guide, q)), colour);
      // A texel that is itself on the outline says little.
      const float weight = like * like * std::abs(2 * share - 1) / static_cast<float>(stride * stride);
      votes += weight * vec2(share > 0.5f ? 1 : 0, 1);
    }
  }
  return votes.x / votes.y;
}

}  // namespace

Image<float> snapped_depth(ImageView<const Rgba8> colour, ImageView<const float> inverse_depth,
                           Rect depth_area) {
  const DisparityScale scale = disparity_scale(inverse_depth, 0);
  // A map as sharp as the picture is trusted, and its near side grows to take the mixed colours along.
  if (is_sharp(inverse_depth, scale, depth_area))
    return filtered(
        resampled_depth({.colour = colour, .inverse_depth = inverse_depth, .depth_area = depth_area}),
        [](const FiveTaps& t) { return glm::max(glm::max(t[1], t[2]), t[3]); });

  const SettledMap map = settle(inverse_depth, scale, depth_area.size(), Care::quick);
  const Surfaces& surfaces = map.surfaces;
  const Size size = surfaces.size();
  const GridMapping on_map = GridMapping::stretching(size, depth_area);
  Image<Rgba8> guide(size);
  parallel_texels(size, [&](Point p) {
    at(guide, p) = at(colour, texel_near(colour.size(), (vec2(p) - on_map.origin) / on_map.scale));
  });

  const int reach = std::max(2, static_cast<int>(std::lround(map.edges.width)));
  Image<float> depth(colour.size());
  for_each_side(surfaces, on_map, colour.size(), [&](Point p, const Sides& sides) {
    const bool is_near = sides.jump() > 0 && voted_share(surfaces, guide, texel_near(size, on_map.of(p)),
                                                         sides, rgb(at(colour, p)), reach) > least_near_share;
    at(depth, p) = scale.inverse_depth_of(is_near ? sides.near : sides.far);
  });
  return depth;
}

}  // namespace oriel
