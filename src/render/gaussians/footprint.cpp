#include "render/gaussians/footprint.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>

namespace oriel::gaussians {
namespace {

/// The real spherical harmonics of degrees 1 to 3, with the Condon-Shortley signs.
std::array<float, max_harmonic_terms> harmonics_towards(vec3 direction) {
  const float x = direction.x;
  const float y = direction.y;
  const float z = direction.z;
  const float five_zz = 5 * z * z;
  return {-0.4886025f * y,
          0.4886025f * z,
          -0.4886025f * x,
          1.0925484f * x * y,
          -1.0925484f * y * z,
          0.3153916f * (3 * z * z - 1),
          -1.0925484f * x * z,
          0.5462742f * (x * x - y * y),
          -0.5900436f * y * (3 * x * x - y * y),
          2.8906114f * x * y * z,
          -0.4570458f * y * (five_zz - 1),
          0.3731763f * z * (five_zz - 3),
          -0.4570458f * x * (five_zz - 1),
          1.4453057f * z * (x * x - y * y),
          -0.5900436f * x * (x * x - 3 * y * y)};
}

vec3 colour_from(const Gaussians& scene, std::size_t index, vec3 eye) {
  const Gaussian& gaussian = scene.items[index];
  vec3 steps(0);
  if (scene.harmonic_terms > 0) {
    const vec3 ray = gaussian.centre - eye;
    const auto basis = harmonics_towards(ray / std::max(glm::length(ray), 1e-18f));
    const std::int16_t* stored = &scene.harmonics[index * 3 * scene.harmonic_terms];
    for (int term = 0; term < scene.harmonic_terms; ++term, stored += 3)
      steps += basis[term] * vec3(stored[0], stored[1], stored[2]);
  }
  return glm::max(gaussian.colour + harmonic_step * steps, 0.0f);
}

}  // namespace

std::optional<Footprint> footprint_of(const Gaussians& scene, std::size_t index, const GaussianView& view,
                                      Size frame) {
  const Gaussian& gaussian = scene.items[index];
  const glm::vec4 point(gaussian.centre, 1);
  const vec3 seen = point * view.pixel;
  if (!(seen.z > view.near)) return std::nullopt;
  const float shrink = 1 / seen.z;
  const vec2 centre = vec2(seen) * shrink;

  // How far each of its axes runs across the frame, and down it.
  const vec2 size = extent_of(frame);
  const vec2 slope = glm::clamp(centre, (0.5f - slope_reach) * size, (0.5f + slope_reach) * size);
  vec3 across = vec3(view.pixel[0] - slope.x * view.pixel[2]) * gaussian.axes * shrink;
  vec3 down = vec3(view.pixel[1] - slope.y * view.pixel[2]) * gaussian.axes * shrink;
  const vec3 kept = longest_axis_px / glm::max(glm::max(glm::abs(across), glm::abs(down)), longest_axis_px);
  across *= kept;
  down *= kept;

  const vec2 bare(glm::dot(across, across), glm::dot(down, down));
  const vec3 area = glm::cross(across, down);
  const vec2 variance = bare + added_variance_px2;
  const float determinant = glm::dot(area, area) + added_variance_px2 * (bare.x + variance.y);
  float opacity = gaussian.opacity * std::min(seen.z / view.near - 1, 1.0f);
  if (scene.antialiased) opacity *= std::sqrt(glm::dot(area, area) / determinant);
  if (!(opacity > faintest_alpha)) return std::nullopt;

  const vec2 reach = glm::sqrt(2 * std::log(opacity / faintest_alpha) * variance);
  if (!glm::all(glm::lessThan(glm::abs(centre - 0.5f * (size - 1.0f)), reach + 0.5f * size)))
    return std::nullopt;
  const float sharpness = std::sqrt(variance.y / determinant);
  return Footprint{
      .centre = centre,
      .reach = reach,
      .shape = {sharpness, -sharpness * glm::dot(across, down) / variance.y, 1 / std::sqrt(variance.y)},
      .opacity = opacity,
      .colour = colour_from(scene, index, view.eye),
      .depth = std::max(glm::dot(view.depth_over, point), 0.0f) /
               std::max(glm::dot(view.depth_under, point), view.near)};
}

}  // namespace oriel::gaussians
