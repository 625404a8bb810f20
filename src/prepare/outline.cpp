#include "prepare/outline.hpp"

#include <glm/matrix.hpp>
#include <limits>

namespace oriel {
namespace {

/// Of one channel, from the sensor and from compression.
constexpr float noise_variance = 30;

bool is_near(const Sheet& sheet, const Outline& outline, Point p) {
  return at(sheet.disparity, p) > (outline.near + at(sheet.disparity, outline.at)) / 2;
}

vec2 outward_of(const Sheet& sheet, const Outline& outline, int stride_px) {
  Point sum = outline.at - outline.edge;
  for (const int distance_px : {1, stride_px + 1})
    for (const Point way : eight_ways)
      if (!is_near(sheet, outline, clamped(sheet.size(), outline.edge + way * distance_px))) sum += 2 * way;
  return glm::normalize(vec2(sum));  // An odd part keeps the sum from being zero.
}

/// Colours from a fan that opens from the outline: inward if the distances are negative.
Samples fan_samples(const Sheet& sheet, const Outline& outline, float first_px, float spacing_px) {
  Samples samples;
  for (const float row : {0.0f, 1.0f, 2.0f}) {
    for (const float turn : {0.0f, -0.7f, 0.7f}) {
      const vec2 way = outline.outward + turn * perpendicular(outline.outward);
      const Point p = texel_near(sheet.size(), vec2(outline.edge) + (first_px + row * spacing_px) * way);
      if (is_near(sheet, outline, p) == (first_px < 0))
        samples.colours[samples.count++] = at(sheet.colour, p);
    }
  }
  return samples;
}

std::optional<Background> background_of(const Samples& samples) {
  if (samples.count < 3) return std::nullopt;
  const std::span colours(samples.colours.data(), samples.count);
  const float share = 1 / static_cast<float>(samples.count);
  vec3 mean(0);
  for (const Rgba8 colour : colours) mean += share * rgb(colour);
  mat3 covariance(0);
  for (const Rgba8 colour : colours)
    covariance += glm::outerProduct(share * (rgb(colour) - mean), rgb(colour) - mean);
  // So few samples miss much of the variation, some of it in directions that they do not show at all.
  const float total = covariance[0][0] + covariance[1][1] + covariance[2][2];
  return Background{.mean = mean,
                    .precision = glm::inverse(3.0f * covariance + mat3(noise_variance + 0.15f * total))};
}

/// How much a texel stands out from those on both sides of it. Grain does; the edge of something does not.
float detail_at(const Sheet& sheet, const Outline& outline, vec2 position, const MatteScale& scale) {
  const vec3 own = rgb(at(sheet.colour, texel_near(sheet.size(), position)));
  const vec2 along = perpendicular(outline.outward);
  float detail = 0;
  for (const vec2 way : {along, 0.7f * (along + outline.outward), 0.7f * (along - outline.outward)}) {
    const Point a = texel_near(sheet.size(), position + 2.2f * scale.unit_px * way);
    const Point b = texel_near(sheet.size(), position - 2.2f * scale.unit_px * way);
    if (is_near(sheet, outline, a) || is_near(sheet, outline, b)) continue;
    detail = std::max(detail, glm::dot(own - rgb(at(sheet.colour, a)), own - rgb(at(sheet.colour, b))));
  }
  return detail;
}

float roughness_of(const Sheet& sheet, const Outline& outline, const MatteScale& scale) {
  float sum = 0;
  int count = 0;
  for (const vec2 place : {vec2(1, 0), vec2(1.4f, 0), vec2(1, 0.5f), vec2(1, -0.5f), vec2(1.3f, 0.7f),
                           vec2(1.3f, -0.7f), vec2(1, 1.2f), vec2(1, -1.2f)}) {
    const vec2 position = vec2(outline.edge) + scale.reach_px * (place.x * outline.outward +
                                                                 place.y * perpendicular(outline.outward));
    if (is_near(sheet, outline, texel_near(sheet.size(), position))) continue;
    sum += detail_at(sheet, outline, position, scale);
    ++count;
  }
  return count < 6 ? std::numeric_limits<float>::infinity() : sum / static_cast<float>(count);
}

}  // namespace

std::vector<Outline> outlines_of(const Sheet& sheet, const std::vector<Cliff>& cliffs,
                                 const MatteScale& scale) {
  return parallel_map(cliffs, [&](const Cliff& cliff) {
    Outline outline{.at = cliff.across, .edge = cliff.at, .near = at(sheet.disparity, cliff.at)};
    outline.outward = outward_of(sheet, outline, static_cast<int>(scale.unit_px + 1));
    outline.foreground = fan_samples(sheet, outline, -1.5f * scale.unit_px, -scale.unit_px);
    if (outline.foreground.count == 0)
      outline.foreground = {.colours = {at(sheet.colour, cliff.at)}, .count = 1};
    outline.close = background_of(fan_samples(sheet, outline, 2.5f * scale.unit_px, 0.7f * scale.unit_px));
    outline.distant =
        background_of(fan_samples(sheet, outline, 0.7f * scale.reach_px, 0.25f * scale.reach_px));
    outline.roughness = roughness_of(sheet, outline, scale);
    return outline;
  });
}

}  // namespace oriel
