#include <algorithm>
#include <cmath>

#include "core/path.hpp"
#include "scene/gaze/body.hpp"
#include "scene/gaze/names.hpp"
#include "scene/gaze/reach.hpp"
#include "scene/gaze/rig.hpp"
#include "scene/shapes.hpp"
#include "scene/skeleton.hpp"

namespace oriel::gaze {
namespace {

constexpr float leading_head_share = 0.6f;

/// The place of the item with this name, or an error that lists some that there are.
template <class Item>
Result<int> place_of(const std::vector<Item>& items, const std::string& name, const char* kind) {
  // Exporters drop or change the punctuation in a name, as three.js does in "mixamorig:LeftEye".
  for (const std::string_view ignored : {"", ":._- |"}) {
    const auto plain = [&](std::string text) {
      std::erase_if(text, [&](char c) { return ignored.contains(c); });
      return lower_case(text);
    };
    const auto found =
        std::ranges::find(items, plain(name), [&](const Item& item) { return plain(item.name); });
    if (found != items.end()) return static_cast<int>(found - items.begin());
  }
  std::vector<std::string> names;
  for (const Item& item : items)
    if (!item.name.empty()) names.push_back(item.name);
  std::ranges::stable_partition(names, [](const std::string& each) {
    return lower_case(each).contains("eye") || is_head_name(each) || is_pupil_name(each);
  });
  std::string some;
  for (std::size_t i = 0; i < std::min<std::size_t>(names.size(), 12); ++i)
    some += (i > 0 ? ", " : "") + names[i];
  return fail(Errc::bad_option, "has no {} named {}; {}{}", kind, name,
              some.empty() ? "name them where it was made" : "it has " + some,
              names.size() > 12 ? " and more" : "");
}

/// The node's origin, unless the eye was modelled in place and that was left far from it.
vec3 pivot_of(const Model3d& model, int node) {
  BoundingBox box;
  for (const int mesh : model.nodes[node].meshes)
    for (const vec3& point : model.meshes[mesh].positions) box.add(point);
  return !box.empty() && glm::length(box.centre()) > 4 * glm::length(box.size()) ? box.centre() : vec3(0);
}

/// The left and the right, or -1. A skeleton often has joints for eyes that its mesh lacks, which still say
/// where the face is, so they are taken if there are no others.
std::vector<int> nodes_named_as_eyes(const Model3d& model, const std::vector<bool>& moves) {
  const std::vector<bool> in_head = nodes_under(model, head_of(model, moves));
  std::vector<int> working(2, -1);
  std::vector<int> idle(2, -1);
  for (int node = 0; node < std::ssize(model.nodes); ++node) {
    const std::optional<Side> side = eye_named(model.nodes[node].name);
    if (!side || (!moves[node] && !(in_head[node] && model.nodes[node].meshes.empty()))) continue;
    int& place = (moves[node] ? working : idle)[side == Side::left ? 0 : 1];
    if (place < 0) place = node;
  }
  return working[0] >= 0 || working[1] >= 0 ? working : idle;
}

Result<std::vector<RotatingEye>> rotating_eyes(const Model3d& model, const GazeOptions& options,
                                               const std::vector<bool>& moves) {
  std::vector<int> nodes{model.character.left_eye, model.character.right_eye};
  if (!options.eye_nodes.empty()) {
    nodes.clear();
    for (const std::string& name : options.eye_nodes) {
      ORIEL_TRY(nodes.emplace_back(), place_of(model.nodes, name, "node"));
    }
  } else if (nodes[0] < 0 && nodes[1] < 0) {
    nodes = nodes_named_as_eyes(model, moves);
  }
  std::vector<RotatingEye> eyes;
  for (std::size_t i = 0; i < nodes.size(); ++i)
    if (nodes[i] >= 0) eyes.push_back({nodes[i], pivot_of(model, nodes[i]), i % 2 == 0 ? 1.f : -1.f});
  return eyes;
}

/// A mesh with a pupil's material, where one node shows it at rest.
struct PupilPatch {
  int node;
  int slot;  ///< In the node's meshes.
  std::vector<vec3> points;
  bool mirrored;
};

Result<std::vector<PupilPatch>> pupil_patches(const Model3d& model, const GazeOptions& options,
                                              std::span<const mat4> placed) {
  std::vector<bool> is_pupil(model.materials.size());
  for (const std::string& name : options.pupil_materials) {
    ORIEL_TRY(const int material, place_of(model.materials, name, "material"));
    if (model.materials[material].maps[colour_map].image < 0)
      return fail(Errc::bad_option, "the material {} has no texture to slide; name the one with the pupil",
                  name);
    is_pupil[material] = true;
  }
  for (std::size_t i = 0; i < is_pupil.size() && options.pupil_materials.empty(); ++i)
    is_pupil[i] = is_pupil_name(model.materials[i].name) && model.materials[i].maps[colour_map].image >= 0;

  const Posture rest = rest_posture(model);
  std::vector<PupilPatch> patches;
  for (int node = 0; node < std::ssize(model.nodes); ++node) {
    for (int slot = 0; slot < std::ssize(model.nodes[node].meshes); ++slot) {
      const Mesh& mesh = model.meshes[model.nodes[node].meshes[slot]];
      if (!is_pupil[mesh.material] ||
          mesh.uvs[model.materials[mesh.material].maps[colour_map].uv_set].empty())
        continue;
      patches.push_back({node, slot, posed_mesh(mesh, node, rest, placed).points,
                         mesh.skin.empty() && glm::determinant(mat3(placed[node])) < 0});
    }
  }
  return patches;
}

const Mesh& mesh_of(const Model3d& model, const PupilPatch& patch) {
  return model.meshes[model.nodes[patch.node].meshes[patch.slot]];
}

/// Calls `use(corners)` with the three vertex numbers of each triangle.
template <class Use>
void each_triangle(std::span<const std::uint32_t> indices, const Use& use) {
  for (std::size_t i = 0; i + 2 < indices.size(); i += 3) use(indices.subspan(i, 3));
}

/// The way that the patches face on the whole; zero for closed shapes.
vec3 facing_of(const Model3d& model, std::span<const PupilPatch> patches) {
  vec3 sum(0);
  float area = 0;
  for (const PupilPatch& patch : patches) {
    each_triangle(mesh_of(model, patch).indices, [&](auto corners) {
      const vec3 first = patch.points[corners[0]];
      const vec3 normal = glm::cross(patch.points[corners[1]] - first, patch.points[corners[2]] - first);
      sum += patch.mirrored ? -normal : normal;
      area += glm::length(normal);
    });
  }
  return glm::length(sum) > 0.1f * area ? sum : vec3(0);
}

/// Gives some triangles of a patch a mesh and a material of their own, and measures how the texture lies
/// there.
PaintedEye separate_eye(Model3d& model, const PupilPatch& patch, std::vector<std::uint32_t> indices,
                        const mat3& axes) {
  Mesh mesh = mesh_of(model, patch);
  Material material = model.materials[mesh.material];
  const TextureMap map = material.maps[colour_map];
  BoundingBox box;
  vec2 uv_sum(0);
  std::array<glm::mat2, 2> slopes{glm::mat2(0), glm::mat2(0)};  // Of what faces forward, and backward.
  each_triangle(indices, [&](auto corners) {
    const auto point = [&](int i) { return vec2(patch.points[corners[i]] * axes); };
    const auto uv = [&](int i) { return map.transformed(mesh.uvs[map.uv_set][corners[i]]); };
    const vec2 a = point(1) - point(0);
    const vec2 b = point(2) - point(0);
    const float area = a.x * b.y - a.y * b.x;
    // The slopes of the coordinates, times the area.
    slopes[(area < 0) != patch.mirrored ? 1 : 0] +=
        glm::mat2(uv(1) - uv(0), uv(2) - uv(0)) * glm::mat2(b.y, -a.y, -b.x, a.x) * glm::sign(area);
    for (int i = 0; i < 3; ++i) box.add(patch.points[corners[i]]);
    uv_sum += uv(0) + uv(1) + uv(2);
  });
  const glm::mat2 slope = slopes[0] == glm::mat2(0) ? slopes[1] : slopes[0];
  const auto unit = [](vec2 v) { return glm::length(v) > 0 ? glm::normalize(v) : v; };

  // Coordinates that relied on repeating are first brought into the picture.
  const vec2 tile = glm::floor(uv_sum / static_cast<float>(indices.size()));
  TextureMap& colour = material.maps[colour_map];
  vec2 flip(1);
  for (int axis = 0; axis < 2; ++axis) {
    const Wrap wrap = axis == 0 ? map.wrap_u : map.wrap_v;
    if (wrap != Wrap::clamp) colour.offset[axis] -= tile[axis];
    if (wrap != Wrap::mirror || std::fmod(tile[axis], 2.f) == 0) continue;
    flip[axis] = -1;
    colour.scale[axis] *= -1;
    colour.offset[axis] = 1 - colour.offset[axis];
  }
  if (flip.x != flip.y) colour.rotation_rad *= -1;
  colour.wrap_u = colour.wrap_v = Wrap::clamp;

  mesh.indices = std::move(indices);
  mesh.material = static_cast<int>(model.materials.size());
  model.materials.push_back(std::move(material));
  model.meshes.push_back(std::move(mesh));
  return {model.meshes.back().material, box.centre(), flip * unit(slope[0]), flip * unit(slope[1])};
}

/// Two eyes often share a material, and one of them is often the other's mirror image.
void rig_painted(Model3d& model, std::span<const PupilPatch> patches, Rig& rig) {
  BoundingBox box;
  for (const PupilPatch& patch : patches)
    for (const std::uint32_t vertex : mesh_of(model, patch).indices) box.add(patch.points[vertex] * rig.axes);
  rig.origin = rig.axes * box.centre();
  const float margin = 1e-4f * box.size().x;

  for (const PupilPatch& patch : patches) {
    std::array<std::vector<std::uint32_t>, 2> sides;
    bool crosses = false;
    bool touches = false;
    each_triangle(mesh_of(model, patch).indices, [&](auto corners) {
      const auto x = [&](int i) { return glm::dot(patch.points[corners[i]] - rig.origin, rig.axes[0]); };
      const auto [least, most] = std::minmax({x(0), x(1), x(2)});
      crosses = crosses || (least < -margin && most > margin);
      touches = touches || (least < margin && most > -margin);
      sides[least + most > 0 ? 0 : 1].append_range(corners);
    });
    if (crosses) sides = {mesh_of(model, patch).indices, {}};

    std::vector<int> meshes;
    for (std::vector<std::uint32_t>& indices : sides) {
      if (indices.empty()) continue;
      rig.painted.push_back(separate_eye(model, patch, std::move(indices), rig.axes));
      if (touches) rig.painted.back().centre = rig.origin;  // Halves of one surface must not converge.
      meshes.push_back(static_cast<int>(model.meshes.size()) - 1);
    }
    std::vector<int>& shown = model.nodes[patch.node].meshes;
    shown[patch.slot] = meshes.front();
    if (meshes.size() > 1) shown.push_back(meshes.back());
  }
}

/// The nearest node at or above `start` that is named as a head, or else `start`.
int head_above(const Model3d& model, int start) {
  for (int node = start; node >= 0; node = model.nodes[node].parent)
    if (is_head_name(model.nodes[node].name)) return node;
  return start;
}

/// The node that carries a patch: its own, or the joint that holds it most.
int carrier_of(const Model3d& model, const PupilPatch& patch) {
  const Mesh& mesh = mesh_of(model, patch);
  if (mesh.skin.empty()) return patch.node;
  const vec4 weights = mesh.joint_weights[mesh.indices[0]];
  int strongest = 0;
  for (int k = 1; k < 4; ++k) strongest = weights[k] > weights[strongest] ? k : strongest;
  return mesh.skin[mesh.joints[mesh.indices[0]][strongest]].node;
}

/// Square to the line between two eyes. Artists do not agree on which is the left, so the model is taken to
/// face away only if its eyes are also on the far side of its head.
vec3 facing_of(vec3 left, vec3 right, std::optional<vec3> head) {
  const vec3 way = glm::cross(left - right, shapes::y_axis);
  return way.z >= 0 || (head && glm::dot(left - *head, way) > 0) ? way : -way;
}

/// A model may have been turned as a whole. Small differences from its axis are taken for its styling.
mat3 head_axes(const Model3d& model, const GazeOptions& options, vec3 facing) {
  facing = model.character.facing.value_or(facing);
  const vec3 level(facing.x, 0, facing.z);
  const bool turned = glm::dot(level, model.character.forward) < 0.995f * glm::length(level);
  return shapes::facing(options.forward ? vector_of(*options.forward)
                        : turned        ? level
                                        : model.character.forward);
}

Expression blink_of(const Model3d& model) {
  if (!model.character.blink.empty()) return model.character.blink;
  Expression blink;
  for (int node = 0; node < std::ssize(model.nodes); ++node) {
    if (model.nodes[node].meshes.empty()) continue;
    const std::vector<MorphTarget>& morphs = model.meshes[model.nodes[node].meshes[0]].morphs;
    const auto bind = [&](Side side) {
      const auto found =
          std::ranges::find(morphs, side, [](const MorphTarget& morph) { return blink_named(morph.name); });
      if (found != morphs.end()) blink.morphs.push_back({node, static_cast<int>(found - morphs.begin()), 1});
      return found != morphs.end();
    };
    if (bind(Side::both)) continue;
    bind(Side::left);
    bind(Side::right);
  }
  return blink;
}

bool looks_by_expression(const Model3d& model) {
  const std::optional<LookAt>& look = model.character.look_at;
  return look && look->by_expression && model.character.head >= 0 &&
         !(look->look_left.empty() && look->look_right.empty() && look->look_up.empty() &&
           look->look_down.empty());
}

void rig_rotating(const Model3d& model, std::span<const RotatingEye> eyes, std::span<const mat4> placed,
                  Rig& rig) {
  const auto centre = [&](const RotatingEye& eye) { return vec3(placed[eye.node] * vec4(eye.pivot, 1)); };
  for (const RotatingEye& eye : eyes) rig.origin += centre(eye) / static_cast<float>(eyes.size());
  if (rig.head < 0) rig.head = head_above(model, model.nodes[eyes[0].node].parent);
  const std::optional<vec3> head = rig.head < 0 ? std::nullopt : std::optional(vec3(placed[rig.head][3]));
  rig.axes = head_axes(model, rig.options,
                       eyes.size() == 2 ? facing_of(centre(eyes[0]), centre(eyes[1]), head) : vec3(0));
  if (rig.options.vrm_ranges && rig.look_at && model.character.head >= 0)
    rig.origin = placed[model.character.head] * vec4(rig.look_at->origin, 1);
  rig.rotating.assign(eyes.begin(), eyes.end());
  if (!rig.options.reach_deg) rig.reach_deg = reach_in_sight(model, rig);
}

/// It looks from where eyes would be: half way up, and most of the way to the front.
void rig_bare_head(const Model3d& model, std::span<const mat4> placed, Rig& rig) {
  rig.axes = head_axes(model, rig.options, facing_of_body(model, placed));
  const BoundingBox box = carried_bounds(model, rest_posture(model), rig.head, rig.axes);
  rig.origin = box.empty() ? vec3(placed[rig.head][3])
                           : rig.axes * glm::mix(box.least, box.most, vec3(0.5f, 0.55f, 0.85f));
}

}  // namespace

Result<std::optional<Rig>> rig_eyes(Model3d& model, const GazeOptions& options) {
  const std::vector<mat4> placed = model_from_nodes(model, rest_posture(model));
  const std::vector<bool> moves = moving_nodes(model);
  Rig rig{.options = options,
          .head = model.character.head,
          .look_at = model.character.look_at,
          .reach_deg = options.reach_deg.value_or(usual_reach_deg)};
  if (!options.head_node.empty()) {
    ORIEL_TRY(rig.head, place_of(model.nodes, options.head_node, "node"));
  }
  ORIEL_TRY(const std::vector<RotatingEye> eyes, rotating_eyes(model, options, moves));
  ORIEL_TRY(const std::vector<PupilPatch> patches, pupil_patches(model, options, placed));
  const bool eyes_turn = std::ranges::any_of(eyes, [&](const RotatingEye& eye) { return moves[eye.node]; });
  std::optional<EyeKind> kind = options.kind;
  if (!kind && !options.eye_nodes.empty()) kind = EyeKind::rotating;
  if (!kind && !options.pupil_materials.empty()) kind = EyeKind::painted;

  // With no eyes that can move, the head follows in their place.
  bool head_leads = false;
  if (!kind && looks_by_expression(model)) {
    rig.by_expression = true;
    rig.axes = head_axes(model, options, vec3(0));
    rig.origin = placed[model.character.head] * vec4(rig.look_at->origin, 1);
  } else if (kind != EyeKind::painted && !eyes.empty() && (kind || eyes_turn || patches.empty())) {
    rig_rotating(model, eyes, placed, rig);
    head_leads = !eyes_turn;
  } else if (kind != EyeKind::rotating && !patches.empty()) {
    if (rig.head < 0) rig.head = head_above(model, carrier_of(model, patches[0]));
    rig.axes = head_axes(model, options, facing_of(model, patches));
    rig_painted(model, patches, rig);
  } else if (kind) {
    return fail(Errc::bad_option, "has no {}",
                kind == EyeKind::painted ? "material that is named as a pupil; name it with --pupil-material"
                                         : "nodes that are named as eyes; name them with --eye-nodes");
  } else {
    if (rig.head < 0) rig.head = head_of(model, moves);
    if (rig.head < 0) return std::nullopt;
    rig_bare_head(model, placed, rig);
    head_leads = options.is_asked_for() || !options.head_node.empty();
  }
  rig.head_share = options.head_share.value_or(head_leads ? leading_head_share : 0);
  if (rig.head >= 0) rig.head_from_model = glm::inverse(placed[rig.head]);
  if (options.blinks) rig.blink = blink_of(model);
  return rig;
}

}  // namespace oriel::gaze
