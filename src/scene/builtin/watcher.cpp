#include <cmath>

#include "scene/builtin/builtin.hpp"
#include "scene/colour.hpp"
#include "scene/noise.hpp"
#include "scene/shapes.hpp"

// The owl stands on the origin and faces +z. Its head is of the size that the defaults for painted eyes suit.

namespace oriel::builtin {
namespace {

using namespace shapes;

constexpr float perch_height = 0.17f;
constexpr vec3 owl_neck{0, 0.8f, 0};
constexpr vec3 skull_centre{0, 0.1f, 0.02f};  ///< From the neck, as is all of the head.
constexpr vec3 skull_radii{0.39f, 0.31f, 0.32f};
constexpr vec3 left_socket{0.155f, 0.11f, 0.235f};
constexpr float eye_radius = 0.125f;

vec3 tawny() { return linear_colour(0xB4703C); }
vec3 umber() { return linear_colour(0x6E3F24); }
vec3 cream() { return linear_colour(0xFBEBD0); }
vec3 amber() { return linear_colour(0xF5A623); }

/// 0 before `edge` and 1 after it.
float past(float value, float edge, float softness = 0.006f) {
  return glm::smoothstep(edge - softness, edge + softness, value);
}

/// Rows of overlapping feathers, one to a unit. It is 0 at a feather's root and 1 at its rounded tip.
float feather(vec2 p) {
  for (float row = std::floor(p.y) - 1;; ++row) {
    const float across = glm::fract(p.x + row / 2) - 0.5f;
    const float tip = 0.85f + 1.7f * std::sqrt(0.25f - across * across) * 0.9f;
    if (p.y - row <= tip || row > p.y) return (p.y - row) / tip;
  }
}

/// A ball open at the back, whose texture is laid on flat from the front.
Mesh dome(float radius, float opening_rad) {
  Mesh mesh;
  append(mesh,
         lathe({40, 20},
               [=](float v) { return radius * vec2(std::sin(opening_rad * v), std::cos(opening_rad * v)); }),
         turned(half_turn / 2, x_axis));
  for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
    const vec3 p = mesh.positions[i] / radius;
    mesh.uvs[0][i] = 0.5f + vec2(0.5f, -0.5f) * (p.z >= 0 ? vec2(p) : glm::normalize(vec2(p)));
  }
  return mesh;
}

void add_body(Model3d& model) {
  const TextureMap plumage = add_map(
      model, texture({768, 384}, [](vec2 uv) {
        const float tip = feather(uv * vec2(26, 17));
        const float breast = 1 - past(glm::length((uv - vec2(0.5f, 0.56f)) / vec2(0.15f, 0.36f)), 1, 0.08f);
        const vec3 back = glm::mix(tawny(), umber(), 0.55f * past(tip, 0.9f, 0.05f));
        return vec4(glm::mix(back, glm::mix(cream(), tawny(), 0.75f * past(tip, 0.92f, 0.025f)), breast), 1);
      }));
  const Mesh egg = lathe({48, 28}, [](float v) {
    return vec2(0.36f * std::sin(half_turn * v) * (0.88f + 0.24f * v),
                perch_height + 0.4f + 0.39f * std::cos(half_turn * v));
  });
  add_part(model, egg, {.maps = {plumage}});

  Mesh wings;
  Mesh feet;
  for (const float side : {-1.f, 1.f}) {
    const mat4 mirror = scaled({side, 1, 1});
    for (int i = 0; i < 3; ++i) {
      const auto n = static_cast<float>(i);
      append(wings, ellipsoid({0.07f, 0.2f + 0.035f * n, 0.13f}, 12),
             mirror * moved({0.335f + 0.008f * n, 0.56f - 0.04f * n, 0.07f - 0.075f * n}) *
                 turned(0.16f, z_axis) * turned(0.2f, x_axis),
             glm::mix(tawny(), umber(), 0.5f + 0.25f * n));
      append(feet, ellipsoid({0.026f, 0.028f, 0.08f}, 8),
             mirror * moved({0.12f, perch_height + 0.024f, 0.12f}) * turned(0.45f * (n - 0.7f), y_axis) *
                 moved({0, 0, 0.11f}));
    }
  }
  add_part(model, std::move(wings), {.roughness = 0.8f});
  add_part(model, std::move(feet), {.colour = vec4(amber(), 1), .roughness = 0.4f});
}

void add_perch(Model3d& model) {
  const TextureMap wood = add_map(
      model, texture({256, 256}, [](vec2 uv) {
        const float rings = 0.85f + 0.15f * std::sin(150 * uv.y + 2 * std::sin(3 * full_turn * uv.x));
        const float bark = 0.8f + 0.6f * procedural::fractal(uv * vec2(70, 5), 3);
        return vec4(
            glm::mix(linear_colour(0xDDB27C) * rings, linear_colour(0x5A4030) * bark, past(uv.y, 0.47f)), 1);
      }));
  Mesh stump = lathe({64, 20}, [](float v) {
    const float down = std::max(2 * v - 1, 0.f);
    return vec2(0.4f * std::min(2 * v, 1.f) + 0.07f * down * down * down, perch_height * (1 - down));
  });
  for (vec3& p : stump.positions) {
    const float swell = 1 + (0.02f + 0.3f * (perch_height - p.y)) * std::sin(7 * std::atan2(p.x, p.z));
    p *= vec3(swell, 1, swell);
  }
  add_part(model, std::move(stump), {.maps = {wood}});
}

int add_head(Model3d& model) {
  const TextureMap face = add_map(
      model, texture({768, 384}, [](vec2 uv) {
        const float ring = std::sin(half_turn * uv.y);
        const float around = full_turn * (uv.x - 0.5f);
        const vec3 p = skull_centre + skull_radii * vec3(ring * std::abs(std::sin(around)),
                                                         std::cos(half_turn * uv.y), ring * std::cos(around));
        const vec3 from_eye = p - left_socket;
        const float ruff = glm::length(from_eye) + 0.004f * std::sin(26 * std::atan2(from_eye.y, from_eye.x));
        const vec3 crown = glm::mix(tawny(), umber(), 0.45f * past(feather(uv * vec2(34, 20)), 0.9f, 0.05f));
        const vec3 disc = glm::mix(glm::mix(tawny(), cream(), 0.45f), cream(), past(ruff, 0.14f, 0.03f));
        return vec4(
            glm::mix(glm::mix(disc, umber(), past(ruff, 0.2f, 0.003f)), crown, past(ruff, 0.218f, 0.003f)),
            1);
      }));
  Mesh skull;
  append(skull, ellipsoid(skull_radii, 28), moved(skull_centre));
  const int head = add_part(model, std::move(skull), {.maps = {face}},
                            {.name = "Head", .parent_from_node = moved(owl_neck)});

  // A drop that points up.
  const Mesh drop = lathe({16, 14}, [](float v) {
    return vec2(std::sin(half_turn * v) * std::sqrt(v), std::cos(half_turn * v));
  });
  Mesh tufts;
  for (const float side : {-1.f, 1.f})
    for (const float n : {0.f, 1.f, 2.f})
      append(tufts, drop,
             scaled({side, 1, 1}) * moved({0.2f + 0.015f * n, 0.29f - 0.015f * n, 0.1f}) *
                 turned(-0.42f - 0.36f * n, z_axis) * moved({0, 0.1f, 0}) *
                 scaled(vec3(0.06f, 0.135f - 0.018f * n, 0.045f)),
             glm::mix(umber(), tawny(), 0.25f * n));
  add_part(model, std::move(tufts), {}, {.parent = head});
  Mesh beak;
  append(beak, drop,
         moved({0, 0.005f, 0.345f}) * turned(half_turn - 0.3f, x_axis) * scaled({0.062f, 0.078f, 0.06f}));
  add_part(model, std::move(beak), {.colour = vec4(amber(), 1), .roughness = 0.3f}, {.parent = head});
  return head;
}

void add_eyes(Model3d& model, int head) {
  const TextureMap iris =
      add_map(model, texture({256, 256}, [](vec2 uv) {
                const vec2 p = uv - 0.5f;
                const float r = glm::length(p);
                const float fibre = procedural::noise(9.f * p / r + 20.f);
                const vec3 ring = glm::mix(linear_colour(0xFFC93C), linear_colour(0xD8650F),
                                           glm::smoothstep(0.17f, 0.3f, r + 0.02f * fibre));
                const vec3 inside =
                    glm::mix(glm::mix(vec3(0.004f), ring, past(r, 0.185f)), 0.3f * umber(), past(r, 0.28f));
                return vec4(glm::mix(inside, vec3(0.95f, 0.93f, 0.88f), past(r, 0.298f)), 1);
              }));
  // The lid is a shell whose picture slides down over the eye.
  TextureMap lid = add_map(
      model, texture({128, 256}, [](vec2 uv) {
        const float edge = uv.y + 0.1f * (uv.x - 0.5f) * (uv.x - 0.5f);
        return vec4(glm::mix(glm::mix(tawny(), cream(), 0.3f), 0.5f * umber(), past(edge, 0.478f, 0.004f)),
                    1 - past(edge, 0.5f));
      }));
  lid.scale = {1, 0.5f};
  lid.offset = {0, 0.42f};

  for (const float side : {1.f, -1.f}) {
    const mat4 socket = moved(left_socket * vec3(side, 1, 1));
    add_part(model, dome(eye_radius, 2.2f),
             {.name = "Pupil",
              .roughness = 0.1f,
              .emission = vec3(0.15f),
              .casts_shadow = false,
              .maps = {iris, iris}},
             {.name = side > 0 ? "LeftEye" : "RightEye", .parent = head, .parent_from_node = socket});
    model.character.blink.textures.push_back(
        {static_cast<int>(model.materials.size()), lid.scale, {0, 0.02f}});
    add_part(model, dome(1.04f * eye_radius, 2), {.alpha = Alpha::mask, .casts_shadow = false, .maps = {lid}},
             {.parent = head, .parent_from_node = socket});
  }
}

}  // namespace

Model3d watcher() {
  Model3d model;
  add_eyes(model, add_head(model));
  add_body(model);
  add_perch(model);
  return model;
}

}  // namespace oriel::builtin
