#include <cmath>

#include "render/gaussians/kernels.hpp"
#include "render/transfer.hpp"

namespace oriel::gaussians {

void draw_reference(const Gaussians& scene, const GaussianView& view, HostPixels frame) {
  Image<glm::vec4> sums(frame.size(), glm::vec4(0));  // Colour, then depth.
  Image<float> clear(frame.size(), 1);
  for (std::size_t i = 0; i < scene.items.size(); ++i) {
    const std::optional<Footprint> footprint = footprint_of(scene, i, view, frame.size());
    if (!footprint) continue;
    const auto [first, last] = pixels_of(*footprint, {0, 0, frame.width(), frame.height()});
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) {
        const vec2 offset = vec2(x, y) - footprint->centre;
        const vec2 deviations(glm::dot(vec2(footprint->shape), offset), footprint->shape.z * offset.y);
        const float alpha =
            std::min(footprint->opacity * std::exp(-0.5f * glm::dot(deviations, deviations)), most_alpha);
        if (alpha < faintest_alpha) continue;
        sums(x, y) += clear(x, y) * alpha * glm::vec4(footprint->colour, footprint->depth);
        clear(x, y) *= 1 - alpha;
      }
    }
  }
  for (int y = 0; y < frame.height(); ++y) {
    for (int x = 0; x < frame.width(); ++x) {
      Transfer::store_levels({vec3(sums(x, y)) + clear(x, y) * view.background, 1}, frame.colour(x, y));
      if (frame.has_depth()) frame.inverse_depth(x, y) = sums(x, y).w;
    }
  }
}

}  // namespace oriel::gaussians
