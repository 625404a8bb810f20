#include "photograph.hpp"

#include <algorithm>
#include <cmath>
#include <glm/exponential.hpp>
#include <glm/mat3x3.hpp>
#include <glm/trigonometric.hpp>

#include "core/parallel.hpp"
#include "land.hpp"
#include "plants.hpp"

namespace oriel::sample {
namespace {

// Light is linear, and scaled so that a white surface that faces a source takes the source's colour.
const vec3 to_sun = normalize(vec3(-1, 0.3f, -0.42f));
constexpr float sun_radius = 0.016f;  // In radians: thrice the real sun's, as through thin cloud.
constexpr vec3 sunlight(3.7f, 2.3f, 1.15f);
constexpr vec3 skylight(0.16f, 0.2f, 0.33f);
constexpr vec3 groundlight(0.5f, 0.3f, 0.19f);

vec3 clear_sky(vec3 direction) {
  const float up = std::max(direction.y, 0.0f);
  const float sunward = std::pow(0.5f + 0.5f * dot(direction, to_sun), 5.0f);
  const vec3 blue =
      mix(vec3(0.01f, 0.05f, 0.17f), vec3(0.13f, 0.29f, 0.44f), std::exp(-5 * up) + 0.8f * sunward);
  const vec3 glow = mix(vec3(0.75f, 0.5f, 0.42f), vec3(3.0f, 1.3f, 0.36f), sunward);
  return mix(blue, glow, std::exp(-up * mix(13.0f, 5.0f, sunward)));
}

vec3 cloudy_sky(vec3 direction) {
  const vec2 above = vec2(direction.x, direction.z) / (std::max(direction.y, 0.0f) + 0.12f);
  const vec2 along_wind(0.6f * above.x + 0.8f * above.y, 0.6f * above.y - 0.8f * above.x);
  const vec2 curl(fractal(above * 0.9f, 4), fractal(above * 0.9f + 20.0f, 4));
  const float wisps = fractal(along_wind * vec2(3.0f, 0.8f) + 0.9f * curl, 8, 0.66f);
  const float cover = smoothstep(-0.15f, 1.2f, wisps + 0.7f * fractal(above * 0.55f + 3.0f, 2));
  const vec3 lit =
      mix(vec3(0.9f, 0.46f, 0.38f), vec3(1.9f, 1.0f, 0.48f), smoothstep(-0.1f, 0.9f, dot(direction, to_sun)));
  return mix(clear_sky(direction), lit, 0.75f * cover);
}

Surface plant_surface(const Capsule& capsule, vec3 point) {
  const vec3 normal = normalize(point - capsule.centre(dot(point - capsule.from, capsule.axis)));
  // Noise that depends on the way round the limb, and hardly on the way along it, runs with the grain.
  const vec2 grain(2.5f * dot(normal, cross(capsule.axis, vec3(0, 0, 1))) + 90 * capsule.colour.r,
                   7 * (point.x + point.y));
  const float bark = fractal(grain, 3, 0.7f);
  return {.colour = capsule.colour * (1 + 0.7f * bark),
          .normal = normalize(normal + 0.8f * vec3(bark, 0, fractal(grain + 50.0f, 2)))};
}

struct Sample {
  vec3 light;
  float distance;
};

/// `spread`, in the unit square, picks the points of the sun and of the sky that shadow rays aim at.
Sample trace(const Thicket& plants, const Ray& ray, vec2 spread) {
  float distance = trace_land(ray);
  const Capsule* plant = plants.trace(ray, distance);
  if (distance == sky_distance) return {cloudy_sky(ray.direction), distance};

  const vec3 point = ray.at(distance);
  Surface surface = plant != nullptr ? plant_surface(*plant, point) : land_surface(point, to_sun);
  const auto blocked = [&](vec3 direction, float reach) {
    return plants.trace({point + 0.002f * surface.normal, normalize(direction)}, reach) != nullptr;
  };
  const vec2 disc = std::sqrt(spread.x) * vec2(std::cos(6.2832f * spread.y), std::sin(6.2832f * spread.y));
  if (blocked(to_sun + sun_radius * vec3(0, disc), 100)) surface.sunlit = 0;
  const vec3 on_sphere(2 * std::sqrt(1 - spread.x) * disc, 1 - 2 * spread.x);
  if (blocked(surface.normal + 0.99f * on_sphere, 0.4f)) surface.open *= 0.35f;

  const vec3 ambient = mix(groundlight, skylight, 0.5f + 0.5f * surface.normal.y);
  const float facing = std::max(dot(surface.normal, to_sun), 0.0f);
  const vec3 light = surface.colour * (sunlight * facing * surface.sunlit + ambient * surface.open);
  const vec3 haze = mix(clear_sky(ray.direction), vec3(0.2f, 0.2f, 0.36f), 0.6f);
  return {mix(haze, light, std::exp(-std::pow(distance / 3400, 1.6f))), distance};
}

/// Film's toe and shoulder, then roughly the sRGB curve.
vec3 develop(vec3 light) {
  const vec3 exposed = pow(1.9f * light, vec3(1.3f));
  return pow(exposed / (exposed + 0.62f), vec3(1 / 2.2f));
}

/// How much a pixel differs from those round it.
float contrast(const Image<vec3>& picture, int x, int y) {
  float most = 0;
  for (int v = y - 1; v <= y + 1; ++v)
    for (int u = x - 1; u <= x + 1; ++u)
      if (picture.size().contains(u, v)) most = std::max(most, distance(picture(u, v), picture(x, y)));
  return most;
}

}  // namespace

Photograph photograph(Size size, vec3 eye_m) {
  const Thicket plants(grow_plants());
  const float pitch = glm::radians(5.0f);
  const glm::mat3 world_from_camera(1, 0, 0, 0, std::cos(pitch), std::sin(pitch), 0, -std::sin(pitch),
                                    std::cos(pitch));
  const vec3 origin = vec3(0, 0.95f, 0) + world_from_camera * eye_m;
  const vec2 centre_px = vec2(size.width - 1, size.height - 1) / 2.0f;
  const float focal_px = static_cast<float>(size.width) / 2 / std::tan(glm::radians(fov_deg / 2));

  // Sample 0 is the pixel's centre. The others follow additive recurrences, which spread any count evenly.
  const auto shoot = [&](int x, int y, int index) {
    const auto n = static_cast<float>(index);
    const vec2 pixel = vec2(x, y) + 1.2f * (fract(0.5f + n * vec2(0.754878f, 0.569840f)) - 0.5f);
    const vec3 direction = normalize(vec3((pixel - centre_px) * vec2(1, -1), -focal_px));
    const vec2 spread = fract(vec2(hash(x, y), hash(y, ~x)) + n * vec2(0.414214f, 0.618034f));
    const Sample sample = trace(plants, {origin, world_from_camera * direction}, spread);
    const float vignette = std::pow(-direction.z, 1.5f);
    return std::pair{develop(sample.light * vignette), 1 / (sample.distance * -direction.z)};
  };

  // One ray a pixel gives the depth and a draft; more follow where the draft has detail.
  Photograph photo{.colour = Image<Rgba8>(size), .inverse_depth = Image<float>(size)};
  Image<vec3> draft(size);
  parallel_for(size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) std::tie(draft(x, y), photo.inverse_depth(x, y)) = shoot(x, y, 0);
  });
  parallel_for(size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) {
      const int count = std::min(1 + static_cast<int>(45 * contrast(draft, x, y)), 10);
      vec3 sum = draft(x, y);
      for (int index = 1; index < count; ++index) sum += shoot(x, y, index).first;
      const glm::u8vec3 level(254.9f * sum / static_cast<float>(count) + hash(x, y));  // Dithered.
      photo.colour(x, y) = {level.r, level.g, level.b, 255};
    }
  });
  return photo;
}

}  // namespace oriel::sample
