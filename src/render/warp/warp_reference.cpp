#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "render/warp/warp.hpp"

namespace oriel {
namespace {

Hit shifted(const LayeredImage& scene, const EpipolarLine& line, float focus) {
  return {.nearness = linear_depth(scene, 0, line.at(focus)).nearness};
}

Hit searched(const LayeredImage& scene, const EpipolarLine& line, float top) {
  const float spacing = top / (search_taps - 1);
  const float speed = std::max({std::abs(line.slope.x), std::abs(line.slope.y), 1 / max_nearness});
  const float tolerance = search_tolerance * std::max(spacing, 1 / speed);
  float farthest = max_nearness + 1;
  float farthest_at = 0;
  for (int tap = search_taps - 1; tap >= 0; --tap) {
    const float t = spacing * static_cast<float>(tap);
    const float depth = nearest_depth(scene, 0, line.at(t));
    if (std::abs(depth - t) <= tolerance) return {.nearness = depth};
    if (depth < farthest) {
      farthest = depth;
      farthest_at = t;
    }
  }
  return {.nearness = farthest_at, .hole = true};
}

}  // namespace

void warp_reference(const LayeredImage& scene, const SceneView& view, const RenderOptions& options,
                    HostPixels frame) {
  parallel_for(frame.height(), [&](int y) {
    for (int x = 0; x < frame.width(); ++x) {
      const EpipolarLine line = view.rays.through(vec2(x, y));
      const Hit hit = options.method == Method::shift ? shifted(scene, line, view.focus)
                                                      : searched(scene, line, view.top());
      const vec2 at = line.at(hit.nearness);
      store_pixel(scene, hit.hole && options.show_holes ? hole_sample : linear_sample(scene, at),
                  linear_depth(scene, 0, at).nearness, frame, x, y);
    }
  });
}

}  // namespace oriel
