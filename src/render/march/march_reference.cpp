#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec4.hpp>

#include "core/parallel.hpp"
#include "render/march/march.hpp"
#include "render/march/plan.hpp"
#include "render/transfer.hpp"

namespace oriel {
namespace {

using glm::vec4;

/// One Newton step from `guess` towards where the line meets the layer; exact on a plane.
float refined(const LayeredImage& scene, int layer, const EpipolarLine& line, float guess) {
  const DepthPlane plane = linear_depth(scene, layer, line.at(guess));
  return guess + (plane.nearness - guess) / std::max(1 - glm::dot(plane.gradient, line.slope), least_facing);
}

/// Here and below, nearness follows the colour.
vec4 smooth_colour(const LayeredImage& scene, const EpipolarLine& line, float guess) {
  const float hit = refined(scene, 0, line, nearest_depth(scene, 0, line.at(guess)));
  return {cubic_sample(scene, 0, line.at(hit)).colour, hit};
}

/// For a ray that got past every layer: draws out the far side of the cliff that it slipped through.
vec4 backstop_colour(const LayeredImage& scene, const EpipolarLine& line, float top, float step) {
  const int layer = scene.layer_count() - 1;
  float behind = 0;
  float span = top;
  for (int i = 0; i < backstop_halvings; ++i) {
    span /= 2;
    if (nearest_depth(scene, layer, line.at(behind + span)) >= behind + span) behind += span;
  }
  return {cubic_sample(scene, layer, line.at(behind + span + step)).colour, 0};
}

/// Calls `take(layer, nearness)` at each crossing within `slices`, from near to far, until it returns false.
template <class Take>
void march_ray(const LayeredImage& scene, const EpipolarLine& line, const TilePlan& plan,
               std::uint32_t slices, const Take& take) {
  for (std::uint32_t left = plan.occupied() & slices; left != 0;) {
    const Run run = nearest_run(left);
    left &= ~run.bits();
    std::array<bool, max_layers> in_front{};
    for (float t = run.top();; t = std::max(t - plan.step, run.bottom())) {
      for (int layer = 0; layer < max_layers; ++layer) {
        if ((plan.slices[layer] & run.bits()) == 0) continue;
        const bool was_in_front = in_front[layer];
        in_front[layer] = nearest_depth(scene, layer, line.at(t)) < t;
        if (!was_in_front || in_front[layer]) continue;

        const float guess = t + plan.step / 2;
        const float leeway = refinement_steps * plan.step;
        const float hit = std::clamp(refined(scene, layer, line, guess), guess - leeway, guess + leeway);
        if (!take(layer, hit)) return;
      }
      if (t == run.bottom()) break;
    }
  }
}

/// Returns whether any light still gets through.
bool add_hit(Nearer& sum, const Sample& sample, float hit, float share) {
  const float weight = share * sum.transmittance * sample.alpha / 255;
  sum.colour += weight * sample.colour;
  sum.nearness += weight * hit;
  sum.transmittance -= weight;
  return sum.transmittance >= least_transmittance;
}

void march_pixel(const LayeredImage& scene, const SceneView& view, const TilePlan& plan, HostPixels frame,
                 int x, int y) {
  const EpipolarLine line = view.rays.through(vec2(x, y));
  if (plan.smooth_at >= 0) {
    const vec4 seen = smooth_colour(scene, line, plan.smooth_at);
    store_pixel(scene, {vec3(seen), 255}, seen.w, frame, x, y);
    return;
  }
  Nearer sum;
  march_ray(scene, line, plan, ~0U, [&](int layer, float hit) {
    return add_hit(sum, outline_sample(scene, layer, line.at(hit)), hit, 1);
  });
  vec4 seen(sum.colour, sum.nearness);
  const bool is_open = sum.transmittance >= least_transmittance;
  if (is_open && !scene.see_through) {
    seen += sum.transmittance * backstop_colour(scene, line, view.top(), plan.step);
  } else if (!scene.deep.empty()) {
    // The little that an opaque pixel lets through would show in 16 bits.
    seen /= std::max(1 - sum.transmittance, Transfer::least_alpha);
  }
  store_pixel(scene, {vec3(seen), 255 * (is_open ? 1 - sum.transmittance : 1)}, seen.w, frame, x, y);
}

}  // namespace

Nearer march_down_to(const LayeredImage& scene, const EpipolarLine& line, const TilePlan& plan, float floor) {
  const int last_slice = std::clamp(static_cast<int>(floor) / slice_nearness - 1, 0, slice_count - 1);
  Nearer sum;
  march_ray(scene, line, plan, slice_bits(last_slice, slice_count - 1), [&](int layer, float hit) {
    // Where a slope passes through the floor, the edge is a texel wide.
    const DepthPlane plane = linear_depth(scene, layer, line.at(hit));
    const float share = 0.5f + (plane.nearness - floor) / std::max(glm::length(plane.gradient), 1.0f);
    return share <= 0 || add_hit(sum, outline_sample(scene, layer, line.at(hit)), hit, std::min(share, 1.0f));
  });
  return sum;
}

void march_reference(const LayeredImage& scene, const SceneView& view, HostPixels frame) {
  parallel_for(tile_grid(frame.size()).height, [&](int row) {
    const int top = row * tile_px;
    for (int left = 0; left < frame.width(); left += tile_px) {
      const TilePlan plan = plan_tile(scene, view, left, top);
      for (int y = top; y < std::min(top + tile_px, frame.height()); ++y) {
        for (int x = left; x < std::min(left + tile_px, frame.width()); ++x)
          march_pixel(scene, view, plan, frame, x, y);
      }
    }
  });
}

}  // namespace oriel
