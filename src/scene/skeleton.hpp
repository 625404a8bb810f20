#pragma once

#include <functional>

#include "scene/posture.hpp"

// Which parts of a model each of its nodes moves.

namespace oriel {

/// For each node, whether moving it moves a vertex.
[[nodiscard]] std::vector<bool> moving_nodes(const Model3d& model);

/// For each node, whether it is `top` or hangs from it.
[[nodiscard]] std::vector<bool> nodes_under(const Model3d& model, int top);

/// A mesh where one node shows it.
struct PosedMesh {
  int node;
  const Mesh* mesh;
  std::vector<vec3> points;  ///< In the model's frame.

  /// Whether the vertex goes mostly with those nodes.
  [[nodiscard]] bool is_carried(std::size_t vertex, const std::vector<bool>& nodes) const;
};

[[nodiscard]] PosedMesh posed_mesh(const Mesh& mesh, int node, const Posture& posture,
                                   std::span<const mat4> model_from_node);

/// One at a time, since a mesh may be shown many times over.
void each_posed_mesh(const Model3d& model, const Posture& posture,
                     const std::function<void(const PosedMesh&)>& use);

/// Of the vertices that go with a node, along `axes`.
[[nodiscard]] BoundingBox carried_bounds(const Model3d& model, const Posture& posture, int node,
                                         const mat3& axes = mat3(1));

}  // namespace oriel
