#include "io/web/straight_textures.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "view/camera.hpp"

namespace oriel {
namespace {

constexpr float most_bend_px = 0.15f;

class EdgeSplitter {
 public:
  EdgeSplitter(Mesh& mesh, Size texture) : mesh_(&mesh), texture_px_(extent_of(texture)) {}

  /// Whether an edge is split depends on that edge alone, so both of its triangles agree.
  void add(std::array<std::uint32_t, 3> corners) {
    const std::array bends{bend_px(corners[0], corners[1]), bend_px(corners[1], corners[2]),
                           bend_px(corners[2], corners[0])};
    const auto worst = std::ranges::max_element(bends) - bends.begin();
    if (bends.at(worst) <= most_bend_px) {
      mesh_->indices.append_range(corners);
      return;
    }
    std::ranges::rotate(corners, corners.begin() + worst);
    const std::uint32_t middle = middle_of(corners[0], corners[1]);
    add({corners[0], middle, corners[2]});
    add({middle, corners[1], corners[2]});
  }

 private:
  /// How far the texture is out of place at the middle of an edge, as the origin sees it.
  [[nodiscard]] float bend_px(std::uint32_t a, std::uint32_t b) const {
    constexpr float shortest_px = 2;
    const float length_px = glm::length((mesh_->uvs[0][a] - mesh_->uvs[0][b]) * texture_px_);
    const float za = mesh_->positions[a].z;
    const float zb = mesh_->positions[b].z;
    return length_px < shortest_px ? 0 : length_px * std::abs((za - zb) / (za + zb)) / 2;
  }

  std::uint32_t middle_of(std::uint32_t a, std::uint32_t b) {
    const auto [known, is_new] =
        middles_.try_emplace(std::minmax(a, b), static_cast<std::uint32_t>(mesh_->positions.size()));
    if (is_new) {
      const vec3 from = mesh_->positions[a];
      const vec3 to = mesh_->positions[b];
      mesh_->positions.push_back(glm::mix(from, to, from.z / (from.z + to.z)));
      mesh_->uvs[0].push_back((mesh_->uvs[0][a] + mesh_->uvs[0][b]) / 2.0f);
    }
    return known->second;
  }

  Mesh* mesh_;
  vec2 texture_px_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> middles_;
};

}  // namespace

void straighten_texture(Mesh& mesh, Size texture) {
  const std::vector<std::uint32_t> indices = std::exchange(mesh.indices, {});
  EdgeSplitter splitter(mesh, texture);
  for (std::size_t i = 0; i < indices.size(); i += 3)
    splitter.add({indices[i], indices[i + 1], indices[i + 2]});
}

}  // namespace oriel
