#pragma once

#include <limits>
#include <span>
#include <vector>

#include "scene/model.hpp"

namespace oriel {

/// Added to the scale and the offset of every map of a material.
struct TextureShift {
  vec2 scale{0};
  vec2 offset{0};
  bool operator==(const TextureShift&) const = default;
};

/// All of a model that changes with time.
struct Posture {
  std::vector<mat4> parent_from_node;
  std::vector<std::vector<float>> morph_weights;  ///< By node, then by morph.
  std::vector<TextureShift> texture_shifts;       ///< By material.
  bool operator==(const Posture&) const = default;
};

[[nodiscard]] Posture rest_posture(const Model3d& model);

/// The animation repeats.
[[nodiscard]] Posture posture_at(const Model3d& model, const Animation& animation, double time_s);

/// At moments spread over the whole animation, or with none at rest.
[[nodiscard]] std::vector<Posture> postures_over(const Model3d& model, const Animation* animation);

/// Where each node stands in the model's frame.
[[nodiscard]] std::vector<mat4> model_from_nodes(const Model3d& model, const Posture& posture);

/// Takes normals where `transform` takes points, up to their length. It exists for a flattened shape too.
[[nodiscard]] mat3 normal_transform(const mat3& transform);

/// Whether a posture can change the mesh's shape and not only its place.
[[nodiscard]] inline bool deforms(const Mesh& mesh) { return !mesh.skin.empty() || !mesh.morphs.empty(); }

/// The mesh's frame for each joint of its skin.
[[nodiscard]] std::vector<mat4> joint_transforms(const Mesh& mesh, std::span<const mat4> model_from_node);

struct Shape {
  std::vector<vec3> positions;
  std::vector<vec3> normals;  ///< Of any length.
};

/// Morphs the mesh, then skins it. The result is in the model's frame if it has a skin, else in the node's.
[[nodiscard]] Shape deformed(const Mesh& mesh, std::span<const float> morph_weights,
                             std::span<const mat4> joints);

struct BoundingBox {
  vec3 least{std::numeric_limits<float>::max()};
  vec3 most{std::numeric_limits<float>::lowest()};

  void add(vec3 point) {
    least = glm::min(least, point);
    most = glm::max(most, point);
  }
  [[nodiscard]] bool empty() const { return least.x > most.x; }
  [[nodiscard]] vec3 centre() const { return (least + most) / 2.f; }
  [[nodiscard]] vec3 size() const { return most - least; }
  [[nodiscard]] vec3 corner(int index) const {
    return glm::mix(least, most, glm::bvec3(index & 1, index & 2, index & 4));
  }
};

[[nodiscard]] BoundingBox bounds_of(std::span<const vec3> points, const mat4& transform = mat4(1));

/// Of every vertex, in the model's frame after `transform`.
[[nodiscard]] BoundingBox bounds_of(const Model3d& model, const Posture& posture,
                                    const mat4& transform = mat4(1));

/// Of the model at moments spread over the whole animation.
[[nodiscard]] BoundingBox bounds_of(const Model3d& model, const Animation& animation,
                                    const mat4& transform = mat4(1));

}  // namespace oriel
