#include "scene/gaze/body.hpp"

#include <algorithm>
#include <cmath>

#include "scene/gaze/names.hpp"
#include "scene/shapes.hpp"
#include "scene/skeleton.hpp"

namespace oriel::gaze {
namespace {

constexpr float level_within_deg = 20;
/// Below level. Any lower, and the hands would sink into wide hips or a skirt.
constexpr float hanging_deg = 72;

/// The left upper arm and the right.
std::optional<std::array<int, 2>> arm_nodes(const Model3d& model, const std::vector<bool>& moves) {
  std::array arms{model.character.left_arm, model.character.right_arm};
  for (int node = 0; node < std::ssize(model.nodes); ++node) {
    const std::optional<Side> side = arm_named(model.nodes[node].name);
    int& place = arms[side == Side::left ? 0 : 1];
    if (side && moves[node] && place < 0) place = node;
  }
  return arms[0] >= 0 && arms[1] >= 0 ? std::optional(arms) : std::nullopt;
}

struct Arm {
  int node;
  vec3 shoulder;
  vec3 along;    ///< Of unit length.
  float length;  ///< 0 if it carries nothing.
};

Arm arm_at(const Model3d& model, const Posture& posture, int node, vec3 shoulder) {
  const BoundingBox box = carried_bounds(model, posture, node);
  const vec3 half = box.empty() ? vec3(0) : box.centre() - shoulder;
  const float half_length = glm::length(half);
  return {node, shoulder, half_length > 0 ? half / half_length : half, 2 * half_length};
}

bool stand_straight_out(const Arm& left, const Arm& right) {
  const float most_rise = std::sin(glm::radians(level_within_deg));
  return std::abs(left.along.y) < most_rise && std::abs(right.along.y) < most_rise &&
         glm::dot(left.along, right.along) < -0.8f &&
         glm::dot(left.along, left.shoulder - right.shoulder) > 0;
}

/// The arm's own node, and those that lie along it and do not hang from it: rigs keep the joints of sleeves
/// and twists beside the arm, and tie them to it by constraints that a file does not keep.
std::vector<int> nodes_along(const Model3d& model, const Arm& arm, std::span<const mat4> placed, int head) {
  std::vector<bool> passed_over = nodes_under(model, head);
  for (int node = model.nodes[arm.node].parent; node >= 0; node = model.nodes[node].parent)
    passed_over[node] = true;
  std::vector<bool> turns(model.nodes.size());
  std::vector<int> nodes;
  for (int node = 0; node < std::ssize(model.nodes); ++node) {
    const int parent = model.nodes[node].parent;
    turns[node] = parent >= 0 && turns[parent];
    const vec3 offset = (vec3(placed[node][3]) - arm.shoulder) / arm.length;
    const float out = glm::dot(offset, arm.along);
    if (turns[node] || passed_over[node] || out < -0.02f || out > 1.5f ||
        glm::distance(offset, out * arm.along) > 0.12f)
      continue;
    turns[node] = true;
    nodes.push_back(node);
  }
  return nodes;
}

/// Files often hold a take that only repeats the T-pose.
bool stands_still(const NodeTrack& track) {
  return std::ranges::all_of(track.rotation, [&](const Key<quat>& key) {
    return std::abs(glm::dot(key.value, track.rotation.front().value)) > 0.9999f;
  });
}

}  // namespace

int head_of(const Model3d& model, const std::vector<bool>& moves) {
  if (model.character.head >= 0) return model.character.head;
  int neck = -1;
  for (int node = 0; node < std::ssize(model.nodes); ++node) {
    if (!moves[node]) continue;
    if (is_head_name(model.nodes[node].name)) return node;
    if (is_neck_name(model.nodes[node].name) && (neck < 0 || model.nodes[node].parent == neck)) neck = node;
  }
  return neck;
}

vec3 facing_of_body(const Model3d& model, std::span<const mat4> model_from_node) {
  const auto arms = arm_nodes(model, moving_nodes(model));
  if (!arms) return vec3(0);
  const auto [left, right] = *arms;
  const vec3 way = glm::cross(vec3(model_from_node[left][3] - model_from_node[right][3]), shapes::y_axis);
  return glm::determinant(mat3(model_from_node[left])) < 0 &&
                 glm::determinant(mat3(model_from_node[right])) < 0
             ? -way
             : way;
}

void lower_arms(Model3d& model, Animation* playing) {
  const std::vector<bool> moves = moving_nodes(model);
  const auto nodes = arm_nodes(model, moves);
  // A chair and a crane have arms too.
  const int head = head_of(model, moves);
  if (!nodes || head < 0) return;
  const Posture posture = playing != nullptr ? posture_at(model, *playing, 0) : rest_posture(model);
  const std::vector<mat4> placed = model_from_nodes(model, posture);
  const auto arm_of = [&](int node) { return arm_at(model, posture, node, placed[node][3]); };
  const std::array arms{arm_of(nodes->front()), arm_of(nodes->back())};
  if (!stand_straight_out(arms[0], arms[1])) return;

  std::vector<std::optional<mat4>> lowered(model.nodes.size());
  for (const Arm& arm : arms) {
    const mat4 turn = shapes::moved(arm.shoulder) *
                      shapes::turned(glm::radians(hanging_deg) + std::asin(arm.along.y),
                                     glm::cross(shapes::y_axis, arm.along)) *
                      shapes::moved(-arm.shoulder);
    for (const int node : nodes_along(model, arm, placed, head)) {
      const int parent = model.nodes[node].parent;
      const mat4 own = (parent < 0 ? mat4(1) : glm::inverse(placed[parent])) * turn * placed[node];
      if (moves[node] && std::isfinite(glm::determinant(own))) lowered[node] = own;
    }
  }
  if (playing != nullptr) {
    const auto is_lowered = [&](const NodeTrack& track) { return lowered[track.node].has_value(); };
    if (std::ranges::any_of(playing->nodes, [&](const NodeTrack& track) {
          return is_lowered(track) && !stands_still(track);
        }))
      return;
    std::erase_if(playing->nodes, is_lowered);
  }
  for (std::size_t node = 0; node < lowered.size(); ++node)
    model.nodes[node].parent_from_node = lowered[node].value_or(model.nodes[node].parent_from_node);
}

}  // namespace oriel::gaze
