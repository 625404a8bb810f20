#include "land.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace oriel::sample {
namespace {

constexpr float pan_radius = 150;
constexpr float land_radius = 6000;
constexpr float highest_dune = 330;
constexpr vec3 sand(0.5f, 0.165f, 0.05f);

/// A crest that runs from a summit, at (x, height, z), down to a foot, at (x, z).
struct Dune {
  vec3 summit;
  vec2 foot;
};
constexpr auto dunes = std::to_array<Dune>({
    {{330, 205, -900}, {-30, -260}},
    {{330, 205, -900}, {-520, -1250}},
    {{700, 200, -900}, {260, -300}},
    {{-900, 190, -2100}, {-560, -1100}},
    {{-2100, 300, -4000}, {-2300, -2400}},
});

/// Negative on the pan, by about as much as the nearest dune would have to rise.
float dune_height(vec2 p) {
  // Bending the plane winds the crests.
  p += vec2(34 * std::sin(0.0125f * p.y + 1.2f), 22 * std::sin(0.009f * p.x + 0.004f * p.y));
  float height = -land_radius;
  for (const Dune& dune : dunes) {
    const vec2 crest = vec2(dune.summit.x, dune.summit.z) - dune.foot;
    const float along = std::clamp(dot(p - dune.foot, crest) / dot(crest, crest), 0.0f, 1.0f);
    height = std::max(height, dune.summit.y * along * (0.6f + 0.4f * along) -
                                  0.5f * distance(p, dune.foot + along * crest));
  }
  return height;
}

float clearance(vec3 p) { return p.y - dune_height({p.x, p.z}); }

/// The upward normal of a height field, from its values here and a step away.
vec3 normal_of(const auto& height_at, vec2 p, float height, float step) {
  return normalize(vec3(height - height_at(p + vec2(step, 0)), step, height - height_at(p + vec2(0, step))));
}

Surface dune_surface(vec3 point, vec3 to_sun) {
  const vec2 p(point.x, point.z);
  const auto rippled = [](vec2 q) {
    return dune_height(q) + 7 * fractal(q * vec2(0.016f, 0.022f), 4, 0.36f) +
           0.16f * noise(q * vec2(0.12f, 0.5f));
  };
  Surface surface{.colour = sand * (1 + 0.16f * fractal(p * vec2(0.012f, 0.05f), 5, 0.7f)),
                  .normal = normal_of(rippled, p, rippled(p), 0.3f)};
  // The closer the way to the sun passes over a crest, the less of its disc shows.
  point.y = dune_height(p) + 0.3f;
  for (float t = 4; t < 900 && surface.sunlit > 0;) {
    const float gap = clearance(point + t * to_sun);
    surface.sunlit = std::min(surface.sunlit, std::max(0.5f + 30 * gap / t, 0.0f));
    t += std::max(gap, 0.12f * t);
  }
  return surface;
}

struct Plate {
  float inset;  ///< The distance to the nearest crack, in plates.
  float tone;
};

/// Clay dries into the Voronoi cells of scattered points.
Plate plate_at(vec2 p) {
  const glm::ivec2 cell(floor(p));
  std::array<vec2, 9> sites{};
  for (int i = 0; i < 9; ++i) {
    const glm::ivec2 other = cell + glm::ivec2(i % 3 - 1, i / 3 - 1);
    sites[i] = vec2(other) + 0.85f * vec2(hash(other.x, other.y), hash(other.y + 99, other.x)) - p;
  }
  std::swap(sites[0], *std::ranges::min_element(sites, {}, [](vec2 site) { return dot(site, site); }));
  float crowding = 0;  // Summing over the edges rounds the corners.
  for (int i = 1; i < 9; ++i) {
    const float to_edge = 0.5f * dot(sites[i] + sites[0], normalize(sites[i] - sites[0]));
    crowding += 1 / (to_edge * to_edge * to_edge + 1e-9f);
  }
  return {.inset = 1 / std::cbrt(crowding), .tone = noise(3.0f * (p + sites[0]))};
}

Surface pan_surface(vec3 point) {
  const vec2 p(point.x, point.z);
  const vec2 warp(fractal(p * 3.3f, 4), fractal(p * 3.3f + 40.0f, 4));
  const float narrowness = 1.5f + 0.9f * noise(p * 2.3f);
  const auto plate_near = [&](vec2 q) {
    const Plate plate = plate_at(3.3f * q + 0.34f * warp);
    return Plate{.inset = plate.inset * narrowness, .tone = plate.tone};
  };
  const auto relief = [](Plate plate, vec2 q) {
    return 0.014f * (smoothstep(0.0f, 0.12f, plate.inset) - 1) - 0.005f * plate.inset +
           0.0055f * fractal(q * 13.0f, 4, 0.52f);
  };
  const auto clay_height = [&](vec2 q) { return relief(plate_near(q), q); };
  const Plate plate = plate_near(p);
  const float height = relief(plate, p);
  const float detail = 1 / (1 + dot(p, p) / 400);  // From afar, the plates hide the cracks between them.
  const float crack = detail * (1 - smoothstep(0.025f, 0.075f, plate.inset));
  const Surface clay{.colour = mix(vec3(0.66f, 0.55f, 0.44f), vec3(0.47f, 0.32f, 0.21f),
                                   0.45f + 0.25f * plate.tone + 0.8f * fractal(p * 0.12f, 7, 0.8f)),
                     .normal = mix(vec3(0, 1, 0), normal_of(clay_height, p, height, 0.003f), detail),
                     .sunlit = 1 - 0.9f * crack,
                     .open = 1 - 0.9f * crack};

  // Blown sand fills the cracks first, and lies thickest towards the dunes.
  const float by_the_grass = 1 - smoothstep(0.0f, 2.6f, length((p - vec2(2.7f, -4.7f)) * vec2(0.75f, 1)));
  const float drift = 0.05f * fractal(p * vec2(0.07f, 0.12f) + 5.0f, 4) - 0.026f + 0.045f * by_the_grass +
                      0.09f * smoothstep(-45.0f, 0.0f, dune_height(p));
  const float buried = smoothstep(-0.004f, 0.008f, drift - height);
  const float ripple =
      0.7f * std::sin(dot(p, vec2(70, 50)) + 9 * fractal(p * 3.5f, 2)) + 0.5f * noise(p * 170.0f);
  return {.colour = mix(clay.colour, sand * vec3(1.15f, 1.5f, 1.9f), buried),
          .normal = normalize(mix(clay.normal, vec3(0.13f * ripple, 1, 0.07f * ripple), buried)),
          .sunlit = mix(clay.sunlit, 1.0f, buried),
          .open = mix(clay.open, 1.0f, buried)};
}

}  // namespace

float trace_land(const Ray& ray) {
  const float to_plane = ray.direction.y < 0 ? ray.origin.y / -ray.direction.y : sky_distance;
  for (float t = pan_radius; t < std::min(to_plane, land_radius) && ray.at(t).y < highest_dune;) {
    const float gap = clearance(ray.at(t));
    if (gap < 1e-4f * t) return t;
    t += 1.3f * gap;  // No slope is steep enough for this to step through it.
  }
  return to_plane;
}

Surface land_surface(vec3 point, vec3 to_sun) {
  return point.y > 0.01f ? dune_surface(point, to_sun) : pan_surface(point);
}

}  // namespace oriel::sample
