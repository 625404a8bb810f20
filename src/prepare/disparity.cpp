#include "prepare/disparity.hpp"

#include <glm/common.hpp>

#include "prepare/sheet.hpp"

namespace oriel {
namespace {

vec2 depth_texels_per_px(const Photo& photo) {
  return vec2(photo.inverse_depth.width(), photo.inverse_depth.height()) /
         vec2(photo.depth_area.width, photo.depth_area.height);
}

}  // namespace

Image<float> resampled_depth(const Photo& photo) {
  const vec2 scale = depth_texels_per_px(photo);
  const vec2 corner(photo.depth_area.x, photo.depth_area.y);
  const bool picks = std::min(scale.x, scale.y) >= 1;
  Image<float> depth(photo.colour.size());
  parallel_for(depth.height(), [&](int y) {
    for (int x = 0; x < depth.width(); ++x) {
      const vec2 position = (vec2(x, y) + 0.5f - corner) * scale - 0.5f;
      depth(x, y) = picks ? at(photo.inverse_depth, texel_near(photo.inverse_depth.size(), position))
                          : interpolated(photo.inverse_depth, position);
    }
  });
  return depth;
}

float depth_texel_px(const Photo& photo) {
  const vec2 scale = depth_texels_per_px(photo);
  return std::max(1.0f, 1 / std::sqrt(scale.x * scale.y));
}

}  // namespace oriel
