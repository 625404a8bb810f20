#include "plants.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace oriel::sample {
namespace {

using Capsules = std::vector<Capsule>;

// The composition, in metres from the foot of the camera. The first tree is the subject.
struct Tree {
  float x, z, scale, lean;
  int seed;
};
constexpr auto trees = std::to_array<Tree>({
    {-1.5f, -8.4f, 0.99f, -0.15f, 1},
    {-9.6f, -21, 0.8f, -0.15f, 10},
    {6.9f, -19, 0.78f, -0.1f, 12},
    {0.5f, -46, 0.9f, -0.15f, 3},
    {-16, -56, 0.95f, -0.15f, 7},
    {33, -64, 1.1f, -0.15f, 11},
    {-52, -95, 1.1f, -0.1f, 8},
    {11, -105, 1, -0.1f, 9},
    {22, -120, 1.1f, -0.1f, 7},
    {-9, -140, 1.2f, -0.1f, 10},
});

struct Tuft {
  float x, z, height;
};
constexpr auto tufts = std::to_array<Tuft>({{1.85f, -4.55f, 0.52f},
                                            {2.6f, -5.3f, 0.36f},
                                            {1.3f, -4.35f, 0.2f},
                                            {-3.2f, -6.4f, 0.3f},
                                            {-4.6f, -14, 0.34f},
                                            {6, -12, 0.4f}});

void join(Capsules& out, vec3 from, vec3 to, float radius, vec3 colour) {
  out.push_back({from, normalize(to - from), distance(from, to), radius, colour});
}

struct Limb {
  vec3 tip;
  vec3 heading;
  float radius;
  float length;
  float twig_radius;  ///< Thinner wood has fallen off.
};

/// A limb is a rope of strands that wander together, which gives it the flutes of weathered wood.
void grow_limb(Capsules& out, Random& random, Limb limb) {
  const bool last = limb.radius < limb.twig_radius;
  const int strands = std::clamp(static_cast<int>(limb.radius * 60), 1, 11);
  const int steps = 12;
  const int style = ++random.count;
  std::array<vec3, 11> ends{};
  vec3 bend(0);
  vec3 side = cross(limb.heading, vec3(0.1f, 0.2f, 1));
  for (int step = 0; step <= steps; ++step) {
    side = normalize(side - limb.heading * dot(side, limb.heading));
    const float progress = static_cast<float>(step) / steps;
    // Roots spread near the ground.
    const float flare =
        1 + 0.8f * std::exp(-5 * std::max(limb.tip.y, 0.0f)) * smoothstep(0.1f, 0.25f, limb.radius);
    for (int strand = 0; strand < strands; ++strand) {
      const float grain = noise({4 * progress, 9 * hash(style, strand) + static_cast<float>(strand)});
      const float angle =
          2 * std::numbers::pi_v<float> * static_cast<float>(strand) / static_cast<float>(strands) +
          1.3f * progress + 0.25f * grain;
      const float thickness = limb.radius * (strands == 1 ? 1 : 0.28f + 0.9f / static_cast<float>(strands));
      const vec3 outwards = side * std::cos(angle) + cross(limb.heading, side) * std::sin(angle);
      const vec3 end = limb.tip + outwards * (limb.radius - thickness) * flare * (1 + 0.25f * grain * flare);
      const vec3 colour = mix(vec3(0.07f, 0.045f, 0.034f), vec3(0.17f, 0.12f, 0.09f), hash(strand, style));
      if (step > 0) join(out, ends[strand], end, thickness, colour);
      ends[strand] = end;
    }
    if (step == steps) break;
    bend = 0.6f * bend + random.offset(0.09f + 0.0035f / limb.radius);
    limb.heading = normalize(limb.heading + bend + vec3(0, 0.12f * (0.65f - limb.heading.y), 0));
    limb.tip += limb.heading * (limb.length / steps);
    limb.radius *= last ? 0.92f : 0.982f;
  }
  if (last) return;

  // The two forks share the limb's cross-section, and the thinner one turns away further.
  const vec3 apart = normalize(cross(limb.heading, random.offset(1) + vec3(0, 0, 1.1f)));
  const float share = random(0.5f, 0.7f);
  for (const auto& [area, way] : {std::pair{share, 1.0f}, {1 - share, -1.0f}}) {
    grow_limb(out, random,
              {.tip = limb.tip - limb.heading * limb.radius * 0.5f,
               .heading = normalize(limb.heading + apart * way * 1.75f * (1 - area)),
               .radius = limb.radius * std::pow(area, 0.42f),
               .length = limb.length * random(0.6f, 0.98f),
               .twig_radius = limb.twig_radius});
  }
}

void grow_tuft(Capsules& out, Random& random, vec3 root, float height) {
  for (int blade = 0; blade < 260; ++blade) {
    const vec3 lean = (random.offset(0.7f) + random.offset(0.7f)) * vec3(1, 0, 1);
    const vec3 colour = mix(vec3(0.55f, 0.3f, 0.07f), vec3(0.95f, 0.66f, 0.27f), random(0, 1));
    const float step_length = height * random(0.3f, 1) / 6;
    vec3 tip = root + 0.28f * height * lean;
    vec3 heading = vec3(0.1f, 1, 0) + 0.4f * lean + random.offset(0.32f);
    for (int step = 0; step < 6; ++step) {
      const float progress = static_cast<float>(step) / 5;
      const vec3 next = tip + normalize(heading) * step_length;
      join(out, tip, next, mix(0.0035f, 0.0016f, progress), colour * mix(0.4f, 1.0f, progress));
      tip = next;
      heading += 0.45f * lean * progress;
    }
  }
}

}  // namespace

std::vector<Capsule> grow_plants() {
  Capsules out;
  for (const Tree& tree : trees) {
    Random random{.seed = tree.seed};
    grow_limb(out, random,
              {.tip = {tree.x, -0.14f, tree.z},
               .heading = normalize(vec3(tree.lean, 1, 0)),
               .radius = 0.26f * tree.scale,
               .length = 1.3f * tree.scale,
               .twig_radius = 0.023f - 0.0003f * tree.z});
  }
  Random random{.seed = 1};
  for (const Tuft& tuft : tufts) grow_tuft(out, random, {tuft.x, 0, tuft.z}, tuft.height);
  return out;
}

}  // namespace oriel::sample
