#include <cmath>

#include "scene/builtin/builtin.hpp"
#include "scene/colour.hpp"
#include "scene/noise.hpp"
#include "scene/shapes.hpp"

// The unit is the height of a 16:9 screen, and the origin is the middle of the glass.

namespace oriel::builtin {
namespace {

using namespace shapes;
using procedural::fractal;
using procedural::Random;

constexpr float usual_eye = 1.85f;  ///< How far from the glass the scene was composed for.
constexpr float sky_depth = 300;
constexpr vec3 planet_centre{2.1f, 0.75f, -9};
constexpr float planet_radius = 1.45f;

/// The point at `depth` behind the glass that shows at `on_glass` from the usual place.
vec3 seen_at(vec2 on_glass, float depth) { return {on_glass * (1 + depth / usual_eye), -depth}; }

/// Parallel to the glass, which keeps it the same shape from every viewpoint.
Mesh card() {
  return surface({1, 1}, [](vec2 uv) { return vec3(2 * uv.x - 1, 1 - 2 * uv.y, 0); });
}

void add_nebula(Model3d& model) {
  TextureMap map = add_map(
      model, texture({640, 400}, [](vec2 uv) {
        const vec2 p = (uv - 0.5f) * vec2(8, 5);
        const vec2 swirled = p + 0.7f * vec2(fractal(p + 11.f, 3), fractal(p - 23.f, 3));
        const float band = std::exp(-std::pow((swirled.y - 0.42f * swirled.x - 0.1f) / 0.95f, 2.f));
        const float gas = band * glm::smoothstep(-0.55f, 0.75f, fractal(1.3f * swirled, 6, 0.6f));
        const float dust = glm::smoothstep(0.f, 0.45f, fractal(2.1f * swirled + 40.f, 5, 0.58f));
        const vec3 hue = glm::mix(linear_colour(0xA43C86), linear_colour(0x1B7C9E),
                                  glm::smoothstep(-1.6f, 0.9f, swirled.x));
        const vec3 glow = 0.75f * hue * gas * gas + 0.3f * linear_colour(0xFFC9A0) * std::pow(gas, 6.f);
        return vec4(
            linear_colour(0x080A1A) + 0.012f * band * vec3(0.6f, 0.5f, 1.5f) + glow * (1 - 0.8f * dust), 1);
      }));
  constexpr float repeats = 9;  // Enough to fill the glass from far to one side.
  map.wrap_u = map.wrap_v = Wrap::mirror;
  map.scale = vec2(repeats);
  map.offset = vec2(-(repeats - 1) / 2);
  add_part(
      model, card(), {.shading = Shading::unlit, .casts_shadow = false, .maps = {map}},
      {.parent_from_node = moved({0, 0, -sky_depth}) * scaled(repeats * sky_depth * vec3(0.8f, 0.5f, 1))});
}

void add_planet(Model3d& model) {
  const mat4 tilt =
      moved(planet_centre) * turned(0.36f, z_axis) * turned(0.4f, x_axis) * scaled(vec3(planet_radius));
  const TextureMap clouds = add_map(
      model, texture({256, 256}, [](vec2 uv) {
        const float latitude = uv.y + 0.012f * fractal(uv * vec2(22, 30), 3);
        const float belt = 0.5f + 1.1f * fractal({3.3f, 15 * latitude}, 4, 0.62f);
        const vec3 warm =
            glm::mix(linear_colour(0xC2703F), linear_colour(0xF6E0BA), glm::clamp(belt, 0.f, 1.f));
        return vec4(
            glm::mix(warm, linear_colour(0x6E8FA6), glm::smoothstep(0.24f, 0.46f, std::abs(latitude - 0.5f))),
            1);
      }));
  add_part(model, ellipsoid({1, 0.95f, 1}, 40), {.maps = {clouds}}, {.parent_from_node = tilt});

  const TextureMap lanes = add_map(
      model, texture({1, 512}, [](vec2 uv) {
        const float grain = fractal({1.7f, 38 * uv.y}, 4, 0.7f);
        const float gap = glm::smoothstep(0.015f, 0.035f, std::abs(uv.y - 0.66f));
        const float body = glm::smoothstep(0.f, 0.25f, uv.y) * glm::smoothstep(0.f, 0.04f, 1 - uv.y);
        return vec4(linear_colour(0xF3DDC0) * (0.8f + 0.4f * grain), body * gap * (0.75f + 0.6f * grain));
      }));
  add_part(model, lathe({128, 1}, [](float v) { return vec2(glm::mix(1.25f, 2.3f, v), 0); }),
           {.alpha = Alpha::blend, .double_sided = true, .maps = {lanes}}, {.parent_from_node = tilt});

  Mesh moons;
  append(moons, ellipsoid(vec3(0.17f)), moved(seen_at({-0.5f, 0.27f}, 4)), linear_colour(0xB9C8DC));
  append(moons, ellipsoid(vec3(0.3f), 10), moved(seen_at({-0.16f, 0.36f}, 26)), linear_colour(0xD9A48C));
  add_part(model, std::move(moons), {.casts_shadow = false});
}

/// They sweep from behind the planet, round by the left, and out through the glass.
void add_ice(Model3d& model) {
  Random random{.seed = 5};
  Mesh ice;
  constexpr int count = 420;
  for (int i = 0; i < count; ++i) {
    const float far = std::pow(static_cast<float>(i) / count, 0.62f);
    const float depth = 0.8f * std::pow(14.f, far) - 1;
    const vec2 course(0.5f - 3.9f * far * (1 - far) - 0.75f * far, -0.34f + 0.34f * far * far);
    const vec3 centre = seen_at(course, depth) + random.offset(0.07f + 0.06f * depth) * vec3(2.2f, 1, 1);
    const float size = (0.008f + 0.045f * std::pow(random(0, 1), 4.f)) * (1 + 0.1f * depth);
    Mesh shard = ellipsoid({1, 1.5f, 0.85f}, depth < 2 ? 3 : 2);
    // By place and not by vertex, so that the seam and the poles stay closed.
    const float seed = random(0, 99);
    for (vec3& p : shard.positions)
      p *= 1 + 0.45f * procedural::noise(seed + 2.f * vec2(p.x + p.z, p.y - p.z));
    append(ice, shard, moved(centre) * turned(random(0, full_turn), random.offset(1)) * scaled(vec3(size)),
           glm::mix(linear_colour(0x8FD8F0), linear_colour(0xD9C4F5), random(0, 1)) * (1 - 0.6f * far));
  }
  ice.normals.clear();
  add_part(
      model, std::move(ice),
      {.metallic = 0.35f, .roughness = 0.35f, .emission = {0.004f, 0.012f, 0.03f}, .casts_shadow = false});
}

void add_lights(Model3d& model) {
  const TextureMap spark =
      add_map(model, texture({32, 32}, [](vec2 uv) {
                const float r = glm::length(2.f * uv - 1.f);
                return vec4(vec3(1), (std::exp(-22 * r * r) + 0.12f * std::exp(-3 * r * r)) *
                                         glm::smoothstep(0.f, 0.4f, 1 - r));
              }));
  Random random{.seed = 9};
  const Mesh square = card();
  // Two meshes, so that the planet's rings are blended between them.
  const auto scatter = [&](int count, float nearest, float farthest, float reach, float least, float most) {
    Mesh lights;
    for (int i = 0; i < count; ++i) {
      const float depth = (1 + nearest) * std::pow((1 + farthest) / (1 + nearest), random(0, 1)) - 1;
      const float size = glm::mix(least, most, std::pow(random(0, 1), 7.f)) * (1 + depth / usual_eye);
      const vec3 place = seen_at(random.offset(reach) * vec3(1, 0.7f, 0), depth);
      const vec3 hue = glm::mix(linear_colour(0x9CC4FF), linear_colour(0xFFD6A0), random(0, 1));
      append(lights, square, moved(place) * scaled(vec3(size)), hue * random(0.25f, 1.8f));
    }
    add_part(model, std::move(lights), {.shading = Shading::unlit, .alpha = Alpha::add, .maps = {spark}});
  };
  scatter(5000, 14, 0.9f * sky_depth, 2.6f, 0.0028f, 0.012f);
  scatter(420, -0.1f, 5, 1.5f, 0.005f, 0.022f);
}

}  // namespace

Model3d deep_field() {
  Model3d model;
  add_ice(model);
  add_planet(model);
  add_nebula(model);
  add_lights(model);
  return model;
}

Lighting deep_field_lighting() {
  return {.key = {.towards = {-0.75f, 0.45f, 0.48f}, .colour = {1.35f, 1.25f, 1.12f}},
          .sky = {0.03f, 0.055f, 0.11f},
          .ground = {0.07f, 0.025f, 0.08f},
          .background = {8, 10, 26, 255}};
}

mat4 deep_field_placement(vec2 glass_m) { return scaled(vec3(0.75f * std::sqrt(glass_m.x * glass_m.y))); }

}  // namespace oriel::builtin
