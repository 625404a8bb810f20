#include "scene/skeleton.hpp"

#include <algorithm>

namespace oriel {

std::vector<bool> moving_nodes(const Model3d& model) {
  std::vector<bool> moves(model.nodes.size());
  for (const Mesh& mesh : model.meshes)
    for (std::size_t i = 0; i < mesh.joints.size(); ++i)
      for (int k = 0; k < 4; ++k)
        if (mesh.joint_weights[i][k] > 0) moves[mesh.skin[mesh.joints[i][k]].node] = true;
  for (std::size_t i = model.nodes.size(); i-- > 0;) {
    const Node& node = model.nodes[i];
    if (std::ranges::any_of(node.meshes, [&](int mesh) { return model.meshes[mesh].skin.empty(); }))
      moves[i] = true;
    if (moves[i] && node.parent >= 0) moves[node.parent] = true;
  }
  return moves;
}

std::vector<bool> nodes_under(const Model3d& model, int top) {
  std::vector<bool> under(model.nodes.size());
  for (int node = 0; node < std::ssize(model.nodes); ++node) {
    const int parent = model.nodes[node].parent;
    under[node] = node == top || (parent >= 0 && under[parent]);
  }
  return under;
}

bool PosedMesh::is_carried(std::size_t vertex, const std::vector<bool>& nodes) const {
  if (mesh->skin.empty()) return nodes[node];
  float share = 0;
  for (int k = 0; k < 4; ++k)
    if (nodes[mesh->skin[mesh->joints[vertex][k]].node]) share += mesh->joint_weights[vertex][k];
  return share >= 0.5f;
}

PosedMesh posed_mesh(const Mesh& mesh, int node, const Posture& posture,
                     std::span<const mat4> model_from_node) {
  std::vector<vec3> points =
      deformed(mesh, posture.morph_weights[node], joint_transforms(mesh, model_from_node)).positions;
  if (mesh.skin.empty())
    for (vec3& point : points) point = model_from_node[node] * vec4(point, 1);
  return {.node = node, .mesh = &mesh, .points = std::move(points)};
}

void each_posed_mesh(const Model3d& model, const Posture& posture,
                     const std::function<void(const PosedMesh&)>& use) {
  const std::vector<mat4> placed = model_from_nodes(model, posture);
  for (int node = 0; node < std::ssize(model.nodes); ++node)
    for (const int mesh : model.nodes[node].meshes)
      use(posed_mesh(model.meshes[mesh], node, posture, placed));
}

BoundingBox carried_bounds(const Model3d& model, const Posture& posture, int node, const mat3& axes) {
  const std::vector<bool> under = nodes_under(model, node);
  BoundingBox bounds;
  each_posed_mesh(model, posture, [&](const PosedMesh& posed) {
    for (const std::uint32_t vertex : posed.mesh->indices)
      if (posed.is_carried(vertex, under)) bounds.add(posed.points[vertex] * axes);
  });
  return bounds;
}

}  // namespace oriel
