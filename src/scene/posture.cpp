#include "scene/posture.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"

namespace oriel {
namespace {

template <class Value>
Value value_at(const std::vector<Key<Value>>& keys, float time_s, Value otherwise) {
  if (keys.empty()) return otherwise;
  const auto after = std::ranges::upper_bound(keys, time_s, {}, &Key<Value>::time_s);
  if (after == keys.begin()) return after->value;
  const Key<Value>& before = after[-1];
  if (after == keys.end()) return before.value;
  const float share = (time_s - before.time_s) / (after->time_s - before.time_s);
  if constexpr (std::is_same_v<Value, quat>) {
    return glm::slerp(before.value, after->value, share);
  } else {
    return glm::mix(before.value, after->value, share);
  }
}

mat4 transform_at(const NodeTrack& track, float time_s) {
  const mat3 turn = glm::mat3_cast(glm::normalize(value_at(track.rotation, time_s, quat(1, 0, 0, 0))));
  const vec3 scale = value_at(track.scale, time_s, vec3(1));
  return {vec4(turn[0] * scale.x, 0), vec4(turn[1] * scale.y, 0), vec4(turn[2] * scale.z, 0),
          vec4(value_at(track.translation, time_s, vec3(0)), 1)};
}

void merge(BoundingBox& bounds, const BoundingBox& other) {
  bounds = {.least = glm::min(bounds.least, other.least), .most = glm::max(bounds.most, other.most)};
}

}  // namespace

Posture rest_posture(const Model3d& model) {
  Posture posture{.texture_shifts = std::vector<TextureShift>(model.materials.size())};
  for (const Node& node : model.nodes) {
    posture.parent_from_node.push_back(node.parent_from_node);
    std::vector<float>& weights = posture.morph_weights.emplace_back();
    for (const int mesh : node.meshes) {
      const std::vector<MorphTarget>& morphs = model.meshes[mesh].morphs;
      for (std::size_t i = weights.size(); i < morphs.size(); ++i) weights.push_back(morphs[i].rest_weight);
    }
  }
  return posture;
}

Posture posture_at(const Model3d& model, const Animation& animation, double time_s) {
  const double length_s = animation.duration_s;
  const auto now_s = static_cast<float>(length_s > 0 ? time_s - length_s * std::floor(time_s / length_s) : 0);
  Posture posture = rest_posture(model);
  for (const NodeTrack& track : animation.nodes)
    posture.parent_from_node[track.node] = transform_at(track, now_s);
  for (const MorphTrack& track : animation.morphs) {
    std::vector<float>& weights = posture.morph_weights[track.node];
    if (track.morph < std::ssize(weights)) weights[track.morph] = value_at(track.weight, now_s, 0.f);
  }
  return posture;
}

std::vector<Posture> postures_over(const Model3d& model, const Animation* animation) {
  if (animation == nullptr) return {rest_posture(model)};
  // A prime, so that the moments do not fall in step with a cycle that repeats within the animation.
  const int moments = animation->duration_s > 0 ? 23 : 0;
  std::vector postures{posture_at(model, *animation, 0)};
  for (int i = 1; i <= moments; ++i)
    postures.push_back(posture_at(model, *animation, 0.9999 * animation->duration_s * i / moments));
  return postures;
}

std::vector<mat4> model_from_nodes(const Model3d& model, const Posture& posture) {
  std::vector<mat4> placed = posture.parent_from_node;
  for (std::size_t i = 0; i < placed.size(); ++i)
    if (const int parent = model.nodes[i].parent; parent >= 0) placed[i] = placed[parent] * placed[i];
  return placed;
}

mat3 normal_transform(const mat3& transform) {
  // Brought to about unit size first, since the cofactors of a tiny transform would underflow.
  const float size = glm::length(transform[0]) + glm::length(transform[1]) + glm::length(transform[2]);
  const mat3 m = size > 0 ? transform / size : transform;
  const mat3 cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1]));
  return glm::determinant(m) < 0 ? -cofactors : cofactors;
}

std::vector<mat4> joint_transforms(const Mesh& mesh, std::span<const mat4> model_from_node) {
  std::vector<mat4> joints;
  joints.reserve(mesh.skin.size());
  for (const Joint& joint : mesh.skin) joints.push_back(model_from_node[joint.node] * joint.node_from_mesh);
  return joints;
}

Shape deformed(const Mesh& mesh, std::span<const float> morph_weights, std::span<const mat4> joints) {
  Shape shape{.positions = mesh.positions, .normals = mesh.normals};
  const bool has_normals = !shape.normals.empty();
  for (std::size_t i = 0; i < mesh.morphs.size(); ++i) {
    if (morph_weights[i] == 0) continue;
    for (const MorphTarget::Delta& delta : mesh.morphs[i].deltas) {
      shape.positions[delta.vertex] += morph_weights[i] * delta.position;
      if (has_normals) shape.normals[delta.vertex] += morph_weights[i] * delta.normal;
    }
  }
  if (joints.empty()) return shape;
  parallel_ranges(std::ssize(shape.positions), 8192, [&](std::ptrdiff_t begin, std::ptrdiff_t end) {
    for (std::ptrdiff_t i = begin; i < end; ++i) {
      mat4 blend(0);
      for (int k = 0; k < 4; ++k) blend += joints[mesh.joints[i][k]] * mesh.joint_weights[i][k];
      shape.positions[i] = blend * vec4(shape.positions[i], 1);
      if (has_normals) shape.normals[i] = normal_transform(blend) * shape.normals[i];
    }
  });
  return shape;
}

BoundingBox bounds_of(std::span<const vec3> points, const mat4& transform) {
  BoundingBox bounds;
  for (const vec3& point : points) bounds.add(transform * vec4(point, 1));
  return bounds;
}

BoundingBox bounds_of(const Model3d& model, const Posture& posture, const mat4& transform) {
  const std::vector<mat4> placed = model_from_nodes(model, posture);
  BoundingBox bounds;
  for (std::size_t node = 0; node < model.nodes.size(); ++node) {
    for (const int index : model.nodes[node].meshes) {
      const Mesh& mesh = model.meshes[index];
      const Shape shape = deforms(mesh)
                              ? deformed(mesh, posture.morph_weights[node], joint_transforms(mesh, placed))
                              : Shape{};
      merge(bounds, bounds_of(deforms(mesh) ? shape.positions : mesh.positions,
                              mesh.skin.empty() ? transform * placed[node] : transform));
    }
  }
  return bounds;
}

BoundingBox bounds_of(const Model3d& model, const Animation& animation, const mat4& transform) {
  BoundingBox bounds;
  for (const Posture& posture : postures_over(model, &animation))
    merge(bounds, bounds_of(model, posture, transform));
  return bounds;
}

}  // namespace oriel
