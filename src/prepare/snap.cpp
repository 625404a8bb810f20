#include "prepare/snap.hpp"

#include "prepare/five_taps.hpp"
#include "prepare/settle.hpp"

namespace oriel {
namespace {

/// Colours this many levels apart count for a quarter.
constexpr float like_levels = 16;
/// How much the map's own say weighs against that of a pixel's colour.
constexpr float map_weight = 0.5f;
/// A pixel of mixed colour goes with the near side, or it would stay behind as a ghost.
constexpr float least_near_share = 0.3f;

/// A map with this many texels for each pixel is as fine as the picture.
constexpr float sharp_scale = 0.66f;

/// Joint bilateral upsampling (Kopf et al. 2007) of which side a pixel is on, in place of its depth.
float voted_share(const Surfaces& surfaces, const Image<Rgba8>& guide, Point texel, const Sides& own,
                  vec3 colour, int reach) {
  vec2 votes = map_weight * vec2(own.share, 1);
  for (int stride = 1; stride <= reach; ++stride) {
    for (const Point way : eight_ways) {
      const Point q = clamped(surfaces.size(), texel + stride * way);
      const float share = share_in(surfaces, own, q);
      const float likeness =
          1 / (1 + length_squared(rgb(at(guide, q)) - colour) / (like_levels * like_levels));
      // A texel that is itself on the outline says little.
      const float weight =
          likeness * likeness * std::abs(2 * share - 1) / static_cast<float>(stride * stride);
      votes += weight * vec2(share > 0.5f ? 1 : 0, 1);
    }
  }
  return votes.x / votes.y;
}

}  // namespace

Image<float> snapped_depth(ImageView<const Rgba8> colour, ImageView<const float> inverse_depth,
                           Rect depth_area) {
  const DisparityScale scale = disparity_scale(inverse_depth, 0);
  const SettledMap map = settle(inverse_depth, scale, depth_area.size(), Care::quick);
  const Surfaces& surfaces = map.surfaces;
  const Size size = surfaces.size();
  const GridMapping on_map = GridMapping::stretching(size, depth_area);
  Image<Rgba8> guide(size);
  parallel_texels(size, [&](Point p) {
    at(guide, p) = at(colour, texel_near(colour.size(), (vec2(p) - on_map.origin) / on_map.scale));
  });

  const int reach = std::max(2, static_cast<int>(std::lround(map.edges.width)));
  // A map as sharp as the picture is trusted, and its near side grows to take the mixed colours along.
  const bool is_sharp = !map.edges.is_blurred() && on_map.scale.x >= sharp_scale;
  Image<float> depth(colour.size());
  for_each_side(surfaces, on_map, colour.size(), [&](Point p, const Sides& sides) {
    if (is_sharp) {
      at(depth, p) = scale.inverse_depth_of(sides.blended());
      return;
    }
    const bool is_near = sides.jump() > 0 && voted_share(surfaces, guide, texel_near(size, on_map.of(p)),
                                                         sides, rgb(at(colour, p)), reach) > least_near_share;
    at(depth, p) = scale.inverse_depth_of(is_near ? sides.near : sides.far);
  });
  if (!is_sharp) return depth;
  return filtered(depth, [](const FiveTaps& t) { return glm::max(glm::max(t[1], t[2]), t[3]); });
}

}  // namespace oriel
