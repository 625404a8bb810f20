#include "scene/shapes.hpp"

#include <cmath>

#include "core/parallel.hpp"
#include "scene/colour.hpp"
#include "scene/posture.hpp"

namespace oriel::shapes {

Mesh surface(Size cells, const std::function<vec3(vec2)>& point) {
  constexpr float step = 1e-3f;
  Mesh mesh;
  for (int y = 0; y <= cells.height; ++y) {
    for (int x = 0; x <= cells.width; ++x) {
      const vec2 uv = vec2(x, y) / extent_of(cells);
      // Slopes are taken a little inside, since an edge may shrink to a point.
      const vec2 inside = glm::clamp(uv, 2 * step, 1 - 2 * step);
      const auto slope = [&](vec2 along) {
        return glm::normalize(point(inside + along) - point(inside - along));
      };
      mesh.positions.push_back(point(uv));
      mesh.normals.push_back(glm::normalize(glm::cross(slope({0, step}), slope({step, 0}))));
      mesh.uvs[0].push_back(uv);
      if (x == cells.width || y == cells.height) continue;
      const auto corner = static_cast<std::uint32_t>(mesh.positions.size() - 1);
      const std::uint32_t below = corner + cells.width + 1;
      mesh.indices.insert(mesh.indices.end(), {corner, below, corner + 1, corner + 1, below, below + 1});
    }
  }
  return mesh;
}

Mesh lathe(Size cells, const std::function<vec2(float)>& outline) {
  return surface(cells, [&](vec2 uv) {
    const vec2 at = outline(uv.y);
    const float angle = full_turn * (uv.x - 0.5f);
    return vec3(at.x * std::sin(angle), at.y, at.x * std::cos(angle));
  });
}

Mesh ellipsoid(vec3 radii, int rings) {
  Mesh mesh;
  append(mesh,
         lathe({2 * rings, rings},
               [](float v) { return vec2(std::sin(half_turn * v), std::cos(half_turn * v)); }),
         scaled(radii));
  return mesh;
}

Mesh tube(Size cells, const std::function<vec3(float)>& path, const std::function<float(float)>& radius) {
  return surface(cells, [&](vec2 uv) {
    const vec3 along = glm::normalize(path(uv.y + 0.01f) - path(uv.y - 0.01f));
    const vec3 side = glm::normalize(glm::cross(along, x_axis));
    const float angle = full_turn * uv.x;
    return path(uv.y) + radius(uv.y) * (std::cos(angle) * side + std::sin(angle) * glm::cross(side, along));
  });
}

Mesh painted(Mesh mesh, const std::function<vec3(vec2)>& colour) {
  mesh.colours.clear();
  for (const vec2 uv : mesh.uvs[0]) mesh.colours.emplace_back(colour(uv), 1);
  return mesh;
}

void append(Mesh& mesh, const Mesh& part, const mat4& transform, vec3 tint) {
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  const mat3 turn_normal = normal_transform(transform);
  mesh.colours.resize(first, vec4(1));
  for (std::size_t i = 0; i < part.positions.size(); ++i) {
    mesh.positions.emplace_back(transform * vec4(part.positions[i], 1));
    mesh.normals.push_back(glm::normalize(turn_normal * part.normals[i]));
    mesh.uvs[0].push_back(part.uvs[0][i]);
    mesh.colours.push_back(vec4(tint, 1) * (part.colours.empty() ? vec4(1) : part.colours[i]));
  }
  const bool mirrored = glm::determinant(mat3(transform)) < 0;
  for (std::size_t i = 0; i < part.indices.size(); ++i)
    mesh.indices.push_back(first + part.indices[mirrored ? part.indices.size() - 1 - i : i]);
}

Image<Rgba8> texture(Size size, const std::function<vec4(vec2)>& texel) {
  Image<Rgba8> image(size);
  parallel_for(size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) {
      const vec4 colour = texel((vec2(x, y) + 0.5f) / extent_of(size));
      image(x, y) = encoded_colour(colour, colour.a);
    }
  });
  return image;
}

TextureMap add_map(Model3d& model, Image<Rgba8> image) {
  model.images.push_back(std::move(image));
  return {.image = static_cast<int>(model.images.size()) - 1, .wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp};
}

int add_part(Model3d& model, Mesh mesh, Material material, Node node) {
  mesh.material = static_cast<int>(model.materials.size());
  node.meshes.push_back(static_cast<int>(model.meshes.size()));
  model.materials.push_back(std::move(material));
  model.meshes.push_back(std::move(mesh));
  model.nodes.push_back(std::move(node));
  return static_cast<int>(model.nodes.size()) - 1;
}

mat4 facing(vec3 forward) {
  const vec3 z = glm::normalize(forward);
  const vec3 x = glm::normalize(glm::cross(y_axis, z));
  return mat4(mat3(x, glm::cross(z, x), z));
}

}  // namespace oriel::shapes
