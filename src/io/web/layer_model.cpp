#include "io/web/layer_model.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <utility>

#include "core/formatted.hpp"
#include "view/sphere.hpp"

namespace oriel {
namespace {

/// In pixels of parallax: each layer stands this far behind the one above, so that the upper one wins.
constexpr float layer_gap_px = 0.2f;

using Triangle = std::array<std::uint32_t, 3>;

/// A texture, and the corner of the layers' texels that each of its own corners lies on.
struct Cutout {
  Image<Rgba8> picture;
  vec2 first;
  vec2 last;

  [[nodiscard]] vec2 uv_of(vec2 texel) const {
    return glm::clamp((texel - first) / (last - first), 0.0f, 1.0f);
  }
};

/// Most of a hidden layer is clear. That is cropped off, or made black, which costs nothing in a file.
Cutout cutout_of(const LayerStack& stack, int layer) {
  constexpr int filter_px = 6;
  const Size size = stack.size;
  const auto colour = stack.colour.crop({0, layer * size.height, size.width, size.height});
  const glm::ivec2 end(size.width, size.height);
  Image<std::uint8_t> used(tile_grid(size), 0);
  glm::ivec2 low = end - 1;
  glm::ivec2 high(0);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      if (colour(x, y).a == 0) continue;
      const glm::ivec2 from = glm::max(glm::ivec2(x, y) - filter_px, 0) / tile_px;
      const glm::ivec2 to = glm::min(glm::ivec2(x, y) + filter_px, end - 1) / tile_px;
      used(from.x, from.y) = used(to.x, from.y) = used(from.x, to.y) = used(to.x, to.y) = 1;
      low = glm::min(low, from * tile_px);
      high = glm::max(high, (to + 1) * tile_px);
    }
  }
  high = glm::clamp(high, low + 1, end);
  Image<Rgba8> picture({.width = high.x - low.x, .height = high.y - low.y}, Rgba8{0, 0, 0, 0});
  for (int y = low.y; y < high.y; ++y)
    for (int x = low.x; x < high.x; ++x)
      if (used(x / tile_px, y / tile_px) != 0) picture(x - low.x, y - low.y) = colour(x, y);
  return {.picture = std::move(picture), .first = vec2(low) - 0.5f, .last = vec2(high) - 0.5f};
}

/// The last layer is a whole picture of the deepest surfaces. This is one texel of it for each tile.
Cutout thumbnail_of(const LayerStack& stack) {
  const Size size = stack.size;
  Image<Rgba8> picture(tile_grid(size));
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) {
      picture(x, y) = stack.colour(
          (2 * x + 1) * size.width / (2 * picture.width()),
          stack.colour.height() - size.height + (2 * y + 1) * size.height / (2 * picture.height()));
      picture(x, y).a = 255;
    }
  }
  return {.picture = std::move(picture), .first = vec2(-0.5f), .last = extent_of(size) - 0.5f};
}

/// Soft ones run from far to near, so that blending needs no sorting as the eye moves.
std::vector<Triangle> triangles_of(const LayerMesh& mesh, int layer, Cover cover) {
  std::vector<Triangle> triangles;
  const auto kind = std::to_underlying(cover);
  for (const MeshPatch& patch : mesh.patches)
    for (std::uint32_t i = patch.starts.at(kind); i < patch.starts.at(kind + 1); i += 3)
      if (mesh.vertices[mesh.indices[i]].layer == layer)
        triangles.push_back({mesh.indices[i], mesh.indices[i + 1], mesh.indices[i + 2]});
  if (cover == Cover::soft)
    std::ranges::stable_sort(triangles, {}, [&](const Triangle& corners) {
      return mesh.vertices[corners[0]].nearness + mesh.vertices[corners[1]].nearness +
             mesh.vertices[corners[2]].nearness;
    });
  return triangles;
}

/// The solid mesh and the soft one. They have the same vertices, which the file then holds once.
std::array<Mesh, 2> meshes_of(const LayerStack& stack, int layer, const Cutout& cutout) {
  std::array<Mesh, 2> meshes;
  auto& [solid, soft] = meshes;
  const float farthest = stack.depth.farthest - static_cast<float>(layer) * layer_gap_px / stack.shift_px_m;
  std::vector<std::uint32_t> numbers(stack.mesh->vertices.size(), ~0U);
  for (const Cover cover : {Cover::solid, Cover::soft}) {
    for (const Triangle& triangle : triangles_of(*stack.mesh, layer, cover)) {
      for (const std::uint32_t index : triangle) {
        if (numbers[index] == ~0U) {
          numbers[index] = static_cast<std::uint32_t>(solid.positions.size());
          const LayerVertex vertex = stack.mesh->vertices[index];
          const vec2 texel(vertex.x, vertex.y);
          solid.positions.push_back(
              stack.place(texel, farthest + stack.depth.span() * vertex.nearness / max_nearness));
          solid.uvs[0].push_back(cutout.uv_of(texel));
        }
        meshes.at(std::to_underlying(cover)).indices.push_back(numbers[index]);
      }
    }
  }
  soft.positions = solid.positions;
  soft.uvs = solid.uvs;
  return meshes;
}

/// A sheet behind everything, for the specks that no layer covers.
Mesh backstop_of(const LayerStack& stack, const Cutout& cutout) {
  constexpr std::uint32_t side = 9;
  // A panorama's charts overlap, and each has a farthest depth of its own.
  const float inverse_depth =
      (stack.on_sphere ? 0 : stack.depth.farthest) - 4 * max_layers * layer_gap_px / stack.shift_px_m;
  Mesh mesh;
  for (std::uint32_t i = 0; i < side * side; ++i) {
    const vec2 uv = vec2(i % side, i / side) / float{side - 1};
    mesh.positions.push_back(stack.place(glm::mix(cutout.first, cutout.last, uv), inverse_depth));
    mesh.uvs[0].push_back(uv);
    if (uv.x < 1 && uv.y < 1)
      mesh.indices.append_range(std::array{i, i + side, i + 1, i + 1, i + side, i + side + 1});
  }
  return mesh;
}

/// Texture coordinates are linear in two numbers of a point's direction, which the player's shader works out.
GlbJson mapping_json(const LayerStack& stack, const Cutout& cutout) {
  const auto bearing = [&](vec2 texel) {
    const vec3 point = stack.place(texel, stack.depth.nearest);
    return stack.on_sphere ? angles_of(point) : vec2(point) / -point.z;
  };
  const vec2 scale = 1.0f / (bearing(cutout.last) - bearing(cutout.first));
  return {{"mapping", stack.on_sphere ? "sphere" : "plane"},
          {"centre", json_numbers(-bearing(cutout.first) * scale)},
          {"scale", json_numbers(scale)}};
}

}  // namespace

void add_layer_stack(const LayerStack& stack, Model3d& model, GlbOptions& options) {
  Node node{.name = "Layers", .parent_from_node = stack.world_from_camera};
  const auto add = [&](Mesh mesh, const Cutout& cutout, std::string name, Alpha alpha, int order) {
    if (mesh.indices.empty()) return;
    mesh.material = static_cast<int>(model.materials.size());
    model.materials.push_back({.name = std::move(name), .shading = Shading::unlit, .alpha = alpha});
    model.materials.back().maps[colour_map] = {
        .image = static_cast<int>(model.images.size()), .wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp};
    options.material_extras.push_back({{"oriel", mapping_json(stack, cutout)}});
    options.material_extras.back()["oriel"]["order"] = order;
    node.meshes.push_back(static_cast<int>(model.meshes.size()));
    model.meshes.push_back(std::move(mesh));
  };
  for (int layer = 0; layer < stack.colour.height() / stack.size.height; ++layer) {
    Cutout cutout = cutout_of(stack, layer);
    auto [solid, soft] = meshes_of(stack, layer, cutout);
    if (solid.positions.empty()) continue;
    // Solid parts are drawn from the front, which saves work, and soft ones from the back.
    add(std::move(solid), cutout, formatted("Layer {}", layer + 1), Alpha::opaque, layer);
    add(std::move(soft), cutout, formatted("Layer {}, outlines", layer + 1), Alpha::blend, -layer);
    model.images.push_back(std::move(cutout.picture));
  }
  Cutout thumbnail = thumbnail_of(stack);
  add(backstop_of(stack, thumbnail), thumbnail, "Backstop", Alpha::opaque, max_layers);
  model.images.push_back(std::move(thumbnail.picture));
  model.nodes.push_back(std::move(node));
}

}  // namespace oriel
