#include "render/sample/sample.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>

namespace oriel {
namespace {

/// The texel at or before a position, and how far past it the position lies.
struct Cell {
  int x;
  int y;  ///< Among all the layers' rows.
  vec2 fraction;
  float fade;  ///< 1 inside the scene, falling to 0 over the first texel outside.
};

vec2 guarded(const LayeredImage& scene, vec2 at) {
  return glm::clamp(at, vec2(guard_px - 1),
                    vec2(scene.size.width - 1 - guard_px, scene.size.height - 1 - guard_px));
}

Cell cell_at(const LayeredImage& scene, int layer, vec2 at) {
  const vec2 inside = guarded(scene, at);
  const vec2 corner = glm::floor(inside);
  const vec2 excess = glm::abs(at - inside);
  return {.x = static_cast<int>(corner.x),
          .y = static_cast<int>(corner.y) + layer * scene.size.height,
          .fraction = inside - corner,
          .fade = std::max(0.0f, 1 - std::max(excess.x, excess.y))};
}

template <class Read>
auto bilinear(const Cell& cell, const Read& read) {
  const vec2 f = cell.fraction;
  return glm::mix(glm::mix(read(cell.x, cell.y), read(cell.x + 1, cell.y), f.x),
                  glm::mix(read(cell.x, cell.y + 1), read(cell.x + 1, cell.y + 1), f.x), f.y);
}

glm::vec4 texel_levels(const LayeredImage& scene, int x, int y) {
  if (!scene.deep.empty()) return 255.0f * levels_of(scene.deep(x, y));
  const Rgba8 texel = scene.colour(x, y);
  return {texel.r, texel.g, texel.b, texel.a};
}

}  // namespace

SceneView scene_view(const LayeredImage& scene, const View& view) {
  const float unit = scene.depth.span() / max_nearness;
  const Rays rays = remeasured(rays_of(view, scene.lens), scene.depth.farthest, unit);
  const float slices_ahead =
      rays.slope_gain < 0 ? (least_spread - 1) / (rays.slope_gain * slice_nearness) : slice_count;
  return {.rays = rays,
          .focus = unit > 0
                       ? std::clamp((view.inverse_focus - scene.depth.farthest) / unit, 0.0f, max_nearness)
                       : 0,
          .top_slice = static_cast<int>(std::clamp<float>(slices_ahead, 1, slice_count)) - 1};
}

std::array<float, 4> cubic_weights(float f) {
  const float bump = f * (1 - f);
  const float w0 = -bump * (0.5f * (1 - f) + cubic_sharpening);
  const float w3 = -bump * (0.5f * f + cubic_sharpening);
  const float w2 = f + w0 - 2 * w3;
  return {w0, 1 - w0 - w2 - w3, w2, w3};
}

float nearest_depth(const LayeredImage& scene, int layer, vec2 at) {
  const vec2 texel = guarded(scene, at) + 0.5f;
  return scene.nearness(static_cast<int>(texel.x), static_cast<int>(texel.y) + layer * scene.size.height);
}

DepthPlane linear_depth(const LayeredImage& scene, int layer, vec2 at) {
  const Cell cell = cell_at(scene, layer, at);
  const vec2 upper(scene.nearness(cell.x, cell.y), scene.nearness(cell.x + 1, cell.y));
  const vec2 lower(scene.nearness(cell.x, cell.y + 1), scene.nearness(cell.x + 1, cell.y + 1));
  const vec2 down = lower - upper;
  const vec2 row = upper + down * cell.fraction.y;
  return {.nearness = row.x + (row.y - row.x) * cell.fraction.x,
          .gradient = {row.y - row.x, down.x + (down.y - down.x) * cell.fraction.x}};
}

Sample linear_sample(const LayeredImage& scene, vec2 at) {
  const Cell cell = cell_at(scene, 0, at);
  const glm::vec4 levels = bilinear(cell, [&](int x, int y) { return texel_levels(scene, x, y); });
  return {.colour = cell.fade * vec3(levels), .alpha = levels.a};
}

Sample cubic_sample(const LayeredImage& scene, int layer, vec2 at) {
  const Cell cell = cell_at(scene, layer, at);
  const std::array across = cubic_weights(cell.fraction.x);
  const std::array down = cubic_weights(cell.fraction.y);
  vec3 sum(0);
  for (int j = 0; j < 4; ++j)
    for (int i = 0; i < 4; ++i)
      sum += across[i] * down[j] * vec3(texel_levels(scene, cell.x - 1 + i, cell.y - 1 + j));
  return {.colour = glm::clamp(cell.fade * sum, 0.0f, 255.0f),
          .alpha = bilinear(cell, [&](int x, int y) { return texel_levels(scene, x, y).a; })};
}

Sample outline_sample(const LayeredImage& scene, int layer, vec2 at) {
  Sample sample = cubic_sample(scene, layer, at);
  if (sample.alpha <= 0) return sample;
  const Cell cell = cell_at(scene, layer, at);
  const vec3 shift = bilinear(cell, [&](int x, int y) {
    const glm::vec4 texel = texel_levels(scene, x, y);
    return vec3(texel) * (texel.a / sample.alpha - 1);
  });
  sample.colour = glm::clamp(sample.colour + cell.fade * shift, 0.0f, 255.0f);
  return sample;
}

TargetFormat drawn_format(const LayeredImage& scene) {
  if (scene.deep.empty()) return {};
  return target_format({.space = scene.space, .bits = 16, .alpha = scene.see_through});
}

void store_pixel(const LayeredImage& scene, const Sample& seen, float nearness, HostPixels frame, int x,
                 int y) {
  const glm::vec4 levels(seen.colour / 255.0f, scene.see_through ? seen.alpha / 255 : 1);
  frame.visit_colour([&]<class Pixel>(ImageView<Pixel> pixels) { pixels(x, y) = pixel_of<Pixel>(levels); });
  if (frame.has_depth())
    frame.inverse_depth(x, y) = scene.depth.farthest + scene.depth.span() / max_nearness * nearness;
}

}  // namespace oriel
