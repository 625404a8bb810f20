#include "scene/gaussians.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include "core/statistics.hpp"

namespace oriel {
namespace {

GaussianBounds trimmed_bounds(const std::vector<vec3>& points, float share) {
  GaussianBounds bounds;
  std::vector<float> values(points.size());
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::transform(points, values.begin(), [&](vec3 point) { return point[axis]; });
    bounds.least[axis] = quantile(values, share);
    bounds.most[axis] = quantile(values, 1 - share);
  }
  return bounds;
}

}  // namespace

GaussianBounds bounds_without_strays(const std::vector<Gaussian>& items, const mat3& turn) {
  constexpr std::size_t most_samples = 200'000;
  constexpr float outside_core = 0.05f;
  constexpr float outside_body = 0.001f;
  std::vector<vec3> points;
  for (std::size_t i = 0; i < items.size(); i += 1 + items.size() / most_samples)
    points.push_back(turn * items[i].centre);

  // The core alone would cut off thin parts, so what lies close round it counts too.
  const GaussianBounds core = trimmed_bounds(points, outside_core);
  const vec3 size = core.most - core.least;
  const float reach = std::max({size.x, size.y, size.z}) / 2;
  std::erase_if(points, [&](vec3 point) {
    return glm::any(glm::greaterThan(glm::max(core.least - point, point - core.most), vec3(reach)));
  });
  return trimmed_bounds(points, outside_body);
}

}  // namespace oriel
