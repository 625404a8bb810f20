#include <cmath>

#include "scene/builtin/builtin.hpp"
#include "scene/colour.hpp"
#include "scene/noise.hpp"
#include "scene/shapes.hpp"

// The unit is the room's height, and the origin is the middle of the floor's front edge.

namespace oriel::builtin {
namespace {

using namespace shapes;

constexpr float golden_angle_rad = 2.39996f;
constexpr vec3 vase_foot{-0.36f, 0, -0.52f};
constexpr vec3 vase_mouth = vase_foot + vec3(0, 0.36f, 0);

/// A cubic Bezier curve.
struct Stalk {
  std::array<vec3, 4> points;

  vec3 operator()(float t) const {
    const float s = 1 - t;
    return s * s * s * points[0] + 3 * s * t * (s * points[1] + t * points[2]) + t * t * t * points[3];
  }
  [[nodiscard]] vec3 heading(float t) const {
    return glm::normalize((*this)(t + 0.01f) - (*this)(t - 0.01f));
  }
};

/// A petal or a leaf of length 1 along +y that faces +z. Its sides fold forward and its tip bends forward.
Mesh blade(Size cells, float width, float fold, float bend_rad) {
  return surface(cells, [=](vec2 uv) {
    const float along = 1 - uv.y;
    const float across = 2 * uv.x - 1;
    const float half = width * std::pow(std::max(std::sin(half_turn * std::pow(along, 1.25f)), 0.f), 0.75f);
    const float angle = bend_rad * along;
    const vec3 spine = vec3(0, std::sin(angle), 1 - std::cos(angle)) / bend_rad;
    return spine +
           half * (across * x_axis + fold * across * across * vec3(0, -std::sin(angle), std::cos(angle)));
  });
}

/// Of radius about 1, facing +z. Petals spiral out from the middle, ever longer and more open.
Mesh bloom(int petals, float opening_rad, vec3 heart, vec3 tip) {
  procedural::Random random{.seed = petals};
  Mesh mesh;
  for (int i = 0; i < petals; ++i) {
    const float out = static_cast<float>(i + 1) / static_cast<float>(petals);
    const Mesh petal = painted(blade({4, 8}, 0.2f, 0.7f, glm::mix(0.9f, 0.25f, out)), [&](vec2 uv) {
      const float pale =
          glm::smoothstep(0.15f, 1.15f, (1 - uv.y) * (0.55f + 0.45f * out) + 0.3f * std::abs(uv.x - 0.5f));
      return glm::mix(heart, tip, pale) * glm::mix(0.35f, 1.f, glm::smoothstep(0.f, 0.6f, 1 - uv.y));
    });
    const float lean =
        half_turn / 2 - glm::mix(0.25f, opening_rad, std::pow(out, 0.8f)) + random(-0.05f, 0.05f);
    append(mesh, petal,
           turned(golden_angle_rad * static_cast<float>(i), z_axis) *
               moved({0, 0.06f + 0.08f * out, 0.2f * (1 - out)}) * turned(lean, x_axis) *
               scaled(vec3(glm::mix(0.25f, 0.95f, std::pow(out, 0.7f)))));
  }
  append(mesh, ellipsoid({0.17f, 0.17f, 0.22f}, 8), moved({0, 0, 0.06f}), 0.5f * heart);
  return mesh;
}

void append_leaf(Mesh& greens, vec3 root, vec3 towards, float length, float droop_rad) {
  const Mesh leaf = painted(blade({8, 14}, 0.17f, 0.35f, -droop_rad), [](vec2 uv) {
    const vec3 green = glm::mix(linear_colour(0x7DB356), linear_colour(0x2F7147), uv.y);
    return uv.x == 0.5f ? 1.6f * green : green;
  });
  // From along +y and facing +z, to along `towards` and facing up.
  append(greens, leaf,
         moved(root) * facing(-towards) * turned(-half_turn / 2, x_axis) * scaled(vec3(length)));
}

void append_stalk(Mesh& greens, const Stalk& stalk, float radius) {
  append(greens,
         tube({8, 40}, stalk, [=](float t) { return radius * (1 - 0.25f * t + 1.5f * std::pow(t, 40.f)); }),
         mat4(1), linear_colour(0x6C9F4E));
}

Mesh vase() {
  return lathe({48, 40}, [](float v) {
    constexpr float lip = 0.15f;  // The outline starts inside the neck.
    const float down = std::abs(v - lip) / (1 - lip);
    const float belly = std::exp(-std::pow((down - 0.66f) / 0.3f, 2.f));
    const float radius =
        0.024f + 0.1f * belly + 0.026f * std::exp(-14 * down) + 0.008f * std::tanh(60 * (v - lip));
    return vec2(radius, vase_mouth.y * (1 - down));
  });
}

}  // namespace

Model3d flower() {
  const vec3 in_vase = vase_mouth - vec3(0, 0.1f, 0);
  const Stalk leaning{{in_vase, {-0.38f, 0.95f, -0.52f}, {0.02f, 0.72f, -0.12f}, {0.14f, 0.55f, 0.2f}}};
  const Stalk upright{{in_vase, {-0.35f, 0.6f, -0.54f}, {-0.56f, 0.8f, -0.72f}, {-0.56f, 0.82f, -0.58f}}};
  const Stalk trailing{{in_vase, {-0.36f, 0.62f, -0.45f}, {-0.4f, 0.34f, -0.2f}, {-0.36f, 0.13f, -0.04f}}};

  Mesh petals;
  append(petals, bloom(89, 1.85f, linear_colour(0xE0244E), linear_colour(0xFFD3A8)),
         moved(leaning(1)) * facing({0.12f, -0.05f, 1}) * scaled(vec3(0.205f)));
  append(petals, bloom(34, 1.45f, linear_colour(0xF07818), linear_colour(0xFFE9A0)),
         moved(upright(1)) * facing({-0.1f, 0.3f, 1}) * scaled(vec3(0.135f)));

  Mesh greens;
  append_stalk(greens, leaning, 0.009f);
  append_stalk(greens, upright, 0.007f);
  append(greens, tube({8, 30}, trailing, [](float t) { return 0.006f - 0.003f * t; }), mat4(1),
         linear_colour(0x6C9F4E));
  append_leaf(greens, leaning(0.2f), {1, 0.35f, 0.1f}, 0.27f, 1.1f);
  append_leaf(greens, leaning(0.42f), {0.3f, 1, -0.3f}, 0.22f, 0.9f);
  append_leaf(greens, leaning(0.66f), {-0.8f, -0.1f, 0.7f}, 0.24f, 1.2f);
  append_leaf(greens, upright(0.35f), {-1, 0.3f, 0.4f}, 0.24f, 1.3f);
  append_leaf(greens, trailing(0.7f), {1, -0.1f, 0.5f}, 0.17f, 1);
  append_leaf(greens, trailing(0.82f), {-1, -0.1f, 0.5f}, 0.17f, 1);
  append_leaf(greens, trailing(1), trailing.heading(1) + vec3(0.25f, 0.3f, 0), 0.2f, 0.9f);

  Mesh porcelain;
  append(porcelain, vase(), moved(vase_foot), linear_colour(0xF1EDE4));
  append(porcelain, ellipsoid(vec3(0.06f)), moved({0.27f, 0.06f, -0.2f}), linear_colour(0x1FA7A0));
  append(porcelain, ellipsoid(vec3(0.04f), 12), moved({-0.02f, 0.04f, -0.82f}), linear_colour(0xF2643C));
  Mesh brass;
  append(brass, ellipsoid(vec3(0.135f), 24), moved({0.6f, 0.135f, -0.72f}));

  Model3d model;
  // Petals let light through, which a little glow stands in for.
  add_part(model, std::move(petals),
           {.roughness = 0.7f, .emission = {0.07f, 0.012f, 0.008f}, .double_sided = true});
  add_part(model, std::move(greens), {.roughness = 0.45f, .double_sided = true});
  add_part(model, std::move(porcelain), {.roughness = 0.15f});
  add_part(model, std::move(brass), {.colour = {1, 0.72f, 0.32f, 1}, .metallic = 1, .roughness = 0.22f});
  return model;
}

Room flower_room(vec2 glass_m) {
  return {.glass_m = glass_m, .border_m = 0.055f * std::min(glass_m.x, glass_m.y)};
}

mat4 flower_placement(const Room& room) {
  const vec3 size = room.size_m();
  return moved({0, -size.y / 2, 0}) * scaled(vec3(std::min(size.y, size.x / 1.45f)));
}

}  // namespace oriel::builtin
