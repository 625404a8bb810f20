#include "io/web/camera_move.hpp"

#include <array>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>

#include "scene/posture.hpp"

namespace oriel {
namespace {

struct NodePose {
  vec3 translation{0};
  quat rotation{1, 0, 0, 0};
  vec3 scale{1};

  [[nodiscard]] mat4 matrix() const {
    return glm::scale(glm::translate(mat4(1), translation) * glm::mat4_cast(rotation), scale);
  }
};

/// A node cannot shear, but a shear is a turn, a stretch and another turn: its singular value decomposition.
struct ShearParts {
  quat before;
  vec3 stretch;
  quat after;
};

/// Of the map that adds `slope` times z to one axis. They change smoothly as the slope passes through 0.
ShearParts shear_parts(int axis, float slope) {
  const float stretch = slope / 2 + std::sqrt(1 + slope * slope / 4);
  const vec3 towards_z = glm::cross(mat3(1)[axis], vec3(0, 0, 1));
  ShearParts parts{.before = glm::angleAxis(-std::atan(stretch), towards_z),
                   .stretch = {1, 1, 1 / stretch},
                   .after = glm::angleAxis(std::atan(1 / stretch), towards_z)};
  parts.stretch[axis] = stretch;
  return parts;
}

/// Each after the second is the child of the one before.
constexpr std::array move_node_names{"Camera", "Zoom", "Shift across", "Shift up", "Scene"};

/// `fixed_half` is the half tangents of the glTF camera.
std::array<NodePose, move_node_names.size()> poses_for(const Camera& camera, Size frame, vec2 fixed_half) {
  const quat turn = glm::quat_cast(world_from_view(camera.look));
  const ShearParts across = shear_parts(0, camera.shear.x);
  const ShearParts up = shear_parts(1, camera.shear.y);
  const quat back = up.before * glm::inverse(turn);
  return {{{.translation = camera.eye_m, .rotation = turn},
           {.translation = camera.eye_m,
            .rotation = turn,
            .scale = {fixed_half / half_tangents(camera, frame), 1}},
           {.rotation = across.after, .scale = across.stretch},
           {.rotation = across.before * up.after, .scale = up.stretch},
           {.translation = back * -camera.eye_m, .rotation = back}}};
}

void add_key(NodeTrack& track, float time_s, const NodePose& pose) {
  const bool flips = !track.rotation.empty() && glm::dot(track.rotation.back().value, pose.rotation) < 0;
  track.translation.push_back({.time_s = time_s, .value = pose.translation});
  track.rotation.push_back({.time_s = time_s, .value = flips ? -pose.rotation : pose.rotation});
  track.scale.push_back({.time_s = time_s, .value = pose.scale});
}

/// The farthest that any point of the model is from the camera's first place.
float farthest_m(const Model3d& model, vec3 eye_m) {
  float most = 0;
  for (const Node& node : model.nodes)
    for (const int mesh : node.meshes)
      for (const vec3 position : model.meshes[mesh].positions)
        most = std::max(most, glm::distance(vec3(node.parent_from_node * vec4(position, 1)), eye_m));
  return most;
}

}  // namespace

void add_camera_move(std::span<const Camera> frames, double fps, Size frame, Model3d& model,
                     GlbOptions& options) {
  constexpr float clip_range = 1e5f;
  const vec2 half = half_tangents(frames.front(), frame);
  const float far_m = 2 * farthest_m(model, frames.front().eye_m);
  options.camera = perspective_json(half.y, half.x / half.y);
  options.camera["perspective"]["znear"] = far_m / clip_range;
  options.camera["perspective"]["zfar"] = far_m;
  options.camera_node = 0;

  constexpr int added = move_node_names.size();
  for (Node& node : model.nodes) node.parent = node.parent < 0 ? added - 1 : node.parent + added;
  model.nodes.insert(model.nodes.begin(), added, Node());
  Animation& move = model.animations.emplace_back("Move", static_cast<double>(frames.size() - 1) / fps);
  const auto first = poses_for(frames.front(), frame, half);
  for (int i = 0; i < added; ++i) {
    model.nodes[i] = {.name = move_node_names.at(i),
                      .parent = i < 2 ? -1 : i - 1,
                      .parent_from_node = first.at(i).matrix()};
    move.nodes.push_back({.node = i});
  }
  for (std::size_t index = 0; index < frames.size(); ++index) {
    const auto poses = poses_for(frames[index], frame, half);
    for (int i = 0; i < added; ++i)
      add_key(move.nodes[i], static_cast<float>(static_cast<double>(index) / fps), poses.at(i));
  }
}

}  // namespace oriel
