#include "scene/lamps.hpp"

#include <algorithm>
#include <cmath>

#include "scene/colour.hpp"
#include "scene/skeleton.hpp"

namespace oriel {
namespace {

float peak_of(vec3 colour) { return std::max({colour.r, colour.g, colour.b}); }

Lamp placed_lamp(Lamp lamp, const mat4& transform) {
  const vec3 axis = mat3(transform) * lamp.axis;
  lamp.position = transform * vec4(lamp.position, 1);
  lamp.axis = glm::length(axis) > 0 ? glm::normalize(axis) : Lamp{}.axis;
  return lamp;
}

/// On a surface that faces the lamp. raster.wgsl has the same falloff.
float light_at(const Lamp& lamp, vec3 point) {
  if (lamp.distant) return peak_of(lamp.colour);
  const vec3 offset = point - lamp.position;
  const float squared = std::max(glm::dot(offset, offset), 1e-12f);
  const float spent = squared * lamp.inverse_range * lamp.inverse_range;
  const float in_range = std::max(1 - spent * spent, 0.f);
  const float in_cone =
      glm::smoothstep(lamp.cone.x, lamp.cone.y, glm::dot(offset, lamp.axis) / std::sqrt(squared));
  return peak_of(lamp.colour) * in_cone * in_range * in_range / squared;
}

/// Spread evenly by area, since a floor may be two triangles.
std::vector<vec3> points_on_surface(const Model3d& model, const Posture& posture, int count) {
  const auto each_face = [&](const auto& use) {
    each_posed_mesh(model, posture, [&](const PosedMesh& posed) {
      const std::vector<std::uint32_t>& indices = posed.mesh->indices;
      for (std::size_t i = 0; i + 2 < indices.size(); i += 3) {
        const vec3 corner = posed.points[indices[i]];
        const vec3 a = posed.points[indices[i + 1]] - corner;
        const vec3 b = posed.points[indices[i + 2]] - corner;
        use(corner, a, b, glm::length(glm::cross(glm::dvec3(a), glm::dvec3(b))));
      }
    });
  };
  double whole = 0;
  each_face([&](vec3, vec3, vec3, double area) { whole += area; });
  std::vector<vec3> points;
  double passed = 0;
  each_face([&](vec3 corner, vec3 a, vec3 b, double area) {
    passed += area;
    while (std::ssize(points) < count &&
           (static_cast<double>(points.size()) + 0.5) * whole < passed * count) {
      // Roberts's sequence, folded into the triangle.
      vec2 at = glm::fract(0.5f + static_cast<float>(points.size()) * vec2(0.7548777f, 0.5698403f));
      if (at.x + at.y > 1) at = 1.f - at;
      points.push_back(corner + at.x * a + at.y * b);
    }
  });
  return points;
}

}  // namespace

vec2 spot_cone(float inner_rad, float outer_rad) {
  const float outer = std::cos(std::clamp(outer_rad, 0.02f, glm::radians(90.f)));
  return {outer, std::max(std::cos(inner_rad), outer + 1e-4f)};
}

void expose_lamps(Model3d& model, std::span<const Posture> postures) {
  if (model.lamps.empty()) return;
  // Lamps and meshes may both move, so a few moments are measured.
  struct Moment {
    std::vector<mat4> placed;
    std::vector<vec3> points;
  };
  std::vector<Moment> moments;
  for (std::size_t i = 0; i < postures.size(); i += 6)
    moments.push_back({model_from_nodes(model, postures[i]), points_on_surface(model, postures[i], 1024)});
  const auto light_from = [&](const NodeLamp& held) {
    std::vector<float> light;
    for (const Moment& moment : moments) {
      const Lamp lamp = placed_lamp(held.lamp, moment.placed[held.node]);
      for (const vec3 point : moment.points) light.push_back(light_at(lamp, point));
    }
    return light;
  };

  std::vector<std::pair<float, NodeLamp>> ranked;
  for (NodeLamp held : model.lamps) {
    held.lamp.colour = glm::max(held.lamp.colour, 0.f);
    const float sum = std::ranges::fold_left(light_from(held), 0.f, std::plus());
    // A deep blue looks far weaker than a white of the same peak.
    const float luminance = glm::dot(held.lamp.colour, luminance_weights);
    if (std::isnormal(sum)) ranked.emplace_back(sum * (luminance / peak_of(held.lamp.colour)), held);
  }
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<float, NodeLamp>::first);
  ranked.resize(std::min<std::size_t>(ranked.size(), most_lamps));
  model.lamps.clear();
  if (ranked.empty()) return;

  std::vector<float> total;
  for (const auto& [sum, held] : ranked) {
    const std::vector<float> light = light_from(held);
    total.resize(light.size());
    std::ranges::transform(total, light, total.begin(), std::plus());
    model.lamps.push_back(held);
  }
  std::erase(total, 0.f);
  std::ranges::sort(total);
  // It makes up for the soft light that is taken away.
  constexpr float best_lit = 1.3f;
  for (NodeLamp& held : model.lamps) held.lamp.colour *= best_lit / total[total.size() * 9 / 10];

  NodeLamp& first = model.lamps.front();
  const vec3 position = placed_lamp(first.lamp, moments[0].placed[first.node]).position;
  const BoundingBox bounds = bounds_of(model, postures[0]);
  first.lamp.casts_shadow = first.lamp.distant || glm::clamp(position, bounds.least, bounds.most) != position;
}

Lighting dimmed_for_lamps(Lighting lighting) {
  constexpr float soft_share = 0.25f;
  lighting.key.colour = vec3(0);
  lighting.sky *= soft_share;
  lighting.ground *= soft_share;
  return lighting;
}

Lighting with_lamps(Lighting lighting, const Model3d& model, const Posture& posture,
                    const mat4& world_from_model) {
  if (model.lamps.empty()) return lighting;
  const std::vector<mat4> placed = model_from_nodes(model, posture);
  const float scale = glm::length(vec3(world_from_model[0]));
  lighting.lamp_count = std::min(static_cast<int>(model.lamps.size()), most_lamps);
  for (int i = 0; i < lighting.lamp_count; ++i) {
    Lamp& lamp = lighting.lamps[i];
    lamp = placed_lamp(model.lamps[i].lamp, world_from_model * placed[model.lamps[i].node]);
    if (!lamp.distant) lamp.colour *= scale * scale;
    lamp.inverse_range /= scale;
  }
  return lighting;
}

}  // namespace oriel
