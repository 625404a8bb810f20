#include <glm/geometric.hpp>

#include "core/statistics.hpp"
#include "io/gaussians/stored.hpp"

namespace oriel::gaussian_io {
namespace {

constexpr int morton_bits = 16;

/// `place` runs from 0 to 1.
std::uint64_t morton_code(vec3 place) {
  const glm::uvec3 cell(glm::clamp(place, 0.0f, 1.0f) * static_cast<float>((1 << morton_bits) - 1));
  std::uint64_t code = 0;
  for (int bit = morton_bits - 1; bit >= 0; --bit)
    for (int axis = 0; axis < 3; ++axis) code = code << 1 | (cell[axis] >> bit & 1);
  return code;
}

/// Points that follow each other along a Morton curve are mostly neighbours, so this needs no search.
float usual_spacing(const std::vector<Gaussian>& points, const GaussianBounds& bounds) {
  constexpr float lone_point_m = 0.005f;
  const float side = std::max(glm::distance(bounds.least, bounds.most), 1e-20f);
  std::vector<std::pair<std::uint64_t, std::size_t>> order(points.size());
  for (std::size_t i = 0; i < points.size(); ++i)
    order[i] = {morton_code((points[i].centre - bounds.least) / side), i};
  std::ranges::sort(order);
  std::vector<float> steps;
  for (std::size_t i = 1; i < order.size(); ++i)
    if (const float step = glm::distance(points[order[i - 1].second].centre, points[order[i].second].centre);
        step > 0)
      steps.push_back(step);
  return steps.empty() ? lone_point_m : quantile(std::move(steps), 0.5f);
}

}  // namespace

void size_points(std::span<Gaussian> points) {
  constexpr float sigma_in_spacings = 0.6f;
  constexpr float widest_in_diagonals = 0.005f;  // A few points are dots, not a surface.
  std::vector<Gaussian> sound;
  std::ranges::copy_if(points, std::back_inserter(sound), is_sound);
  if (sound.empty()) return;
  const GaussianBounds bounds = bounds_without_strays(sound, mat3(1));
  const float diagonal = glm::distance(bounds.least, bounds.most);
  float sigma = sigma_in_spacings * usual_spacing(sound, bounds);
  if (diagonal > 0) sigma = std::min(sigma, widest_in_diagonals * diagonal);
  for (Gaussian& point : points) point.axes = mat3(sigma);
}

}  // namespace oriel::gaussian_io
