#include "io/web/glb.hpp"

#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>
#include <map>
#include <utility>

#include "io/web/glb_document.hpp"
#include "scene/posture.hpp"

namespace oriel {
namespace {

constexpr int unsigned_shorts = 5123;
constexpr int unsigned_ints = 5125;

template <class Item, class Change>
auto mapped(const std::vector<Item>& items, const Change& change) {
  std::vector<decltype(change(items.front()))> changed(items.size());
  std::ranges::transform(items, changed.begin(), change);
  return changed;
}

vec4 xyzw(quat rotation) {
  const quat unit = glm::normalize(rotation);
  return {unit.x, unit.y, unit.z, unit.w};
}

vec3 unit_or_up(vec3 direction) {
  return glm::length(direction) > 1e-12f ? glm::normalize(direction) : vec3(0, 1, 0);
}

void state_bounds(GlbJson& accessor, const BoundingBox& box) {
  accessor["min"] = json_numbers(box.least);
  accessor["max"] = json_numbers(box.most);
}

/// An animated node may not have a matrix. glTF has no shear, so that is lost.
GlbJson node_json(const Node& node) {
  mat3 axes(node.parent_from_node);
  vec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
  if (glm::determinant(axes) < 0) scale.x = -scale.x;
  for (int i = 0; i < 3; ++i) axes[i] = scale[i] != 0 ? axes[i] / scale[i] : mat3(1)[i];
  return {{"name", node.name},
          {"translation", json_numbers(vec3(node.parent_from_node[3]))},
          {"rotation", json_numbers(xyzw(glm::quat_cast(axes)))},
          {"scale", json_numbers(scale)}};
}

int add_morph_part(GlbDocument& document, const Mesh& mesh, const MorphTarget& morph,
                   vec3 MorphTarget::Delta::* part) {
  std::map<std::uint32_t, vec3> deltas;
  for (const MorphTarget::Delta& delta : morph.deltas) deltas[delta.vertex] = delta.*part;
  std::vector<std::uint32_t> vertices;
  std::vector<vec3> values;
  for (const auto& [vertex, value] : deltas) {
    vertices.push_back(vertex);
    values.push_back(value);
  }
  GlbJson accessor{
      {"componentType", GlbDocument::floats}, {"count", mesh.positions.size()}, {"type", "VEC3"}};
  BoundingBox box = bounds_of(values);
  if (values.size() < mesh.positions.size()) box.add(vec3(0));
  state_bounds(accessor, box);
  if (!values.empty())
    accessor["sparse"] = {{"count", values.size()},
                          {"indices",
                           {{"bufferView", document.add_view(std::span(std::as_const(vertices)))},
                            {"componentType", unsigned_ints}}},
                          {"values", {{"bufferView", document.add_view(std::span(std::as_const(values)))}}}};
  return document.add("accessors", std::move(accessor));
}

void add_skin_attributes(GlbDocument& document, const Mesh& mesh, GlbJson& attributes) {
  std::vector<glm::u16vec4> joints = mesh.joints;
  for (std::size_t i = 0; i < joints.size(); ++i)
    for (int k = 0; k < 4; ++k) joints[i][k] = mesh.joint_weights[i][k] > 0 ? joints[i][k] : 0;
  attributes["JOINTS_0"] = document.add_accessor(joints, "VEC4", GlbDocument::vertices, unsigned_shorts);
  attributes["WEIGHTS_0"] = document.add_accessor(mesh.joint_weights, "VEC4", GlbDocument::vertices);
}

/// In 16 bits, unless a texture repeats.
int add_uvs(GlbDocument& document, const std::vector<vec2>& uvs) {
  if (!std::ranges::all_of(uvs, [](vec2 uv) { return uv == glm::clamp(uv, 0.0f, 1.0f); }))
    return document.add_accessor(uvs, "VEC2", GlbDocument::vertices);
  const auto packed = mapped(uvs, [](vec2 uv) { return glm::u16vec2(glm::round(65535.0f * uv)); });
  const int number = document.add_accessor(packed, "VEC2", GlbDocument::vertices, unsigned_shorts);
  document.json["accessors"][number]["normalized"] = true;
  return number;
}

GlbJson mesh_json(GlbDocument& document, const Mesh& mesh, const Material& material) {
  GlbJson attributes;
  const int positions = document.add_accessor(mesh.positions, "VEC3", GlbDocument::vertices);
  state_bounds(document.json["accessors"][positions], bounds_of(mesh.positions));
  attributes["POSITION"] = positions;
  if (!mesh.normals.empty())
    attributes["NORMAL"] =
        document.add_accessor(mapped(mesh.normals, unit_or_up), "VEC3", GlbDocument::vertices);
  // The sets that the material reads must exist, with no gap before them.
  for (int set = 0; set < 2; ++set) {
    if (std::ranges::none_of(material.maps,
                             [&](const TextureMap& map) { return map.image >= 0 && map.uv_set >= set; }))
      continue;
    std::vector<vec2> uvs = mesh.uvs.at(set);
    uvs.resize(mesh.positions.size(), vec2(0));
    attributes["TEXCOORD_" + std::to_string(set)] = add_uvs(document, uvs);
  }
  if (!mesh.colours.empty())
    attributes["COLOR_0"] = document.add_accessor(
        mapped(mesh.colours, [](vec4 colour) { return glm::clamp(colour, 0.0f, 1.0f); }), "VEC4",
        GlbDocument::vertices);
  if (!mesh.skin.empty()) add_skin_attributes(document, mesh, attributes);

  GlbJson primitive{{"attributes", attributes}, {"material", mesh.material}};
  primitive["indices"] =
      mesh.positions.size() < std::numeric_limits<std::uint16_t>::max()
          ? document.add_accessor(std::vector<std::uint16_t>(mesh.indices.begin(), mesh.indices.end()),
                                  "SCALAR", GlbDocument::indices, unsigned_shorts)
          : document.add_accessor(mesh.indices, "SCALAR", GlbDocument::indices, unsigned_ints);
  GlbJson json;
  for (const MorphTarget& morph : mesh.morphs) {
    GlbJson target{{"POSITION", add_morph_part(document, mesh, morph, &MorphTarget::Delta::position)}};
    if (!mesh.normals.empty())
      target["NORMAL"] = add_morph_part(document, mesh, morph, &MorphTarget::Delta::normal);
    primitive["targets"].push_back(std::move(target));
    json["weights"].push_back(morph.rest_weight);
    json["extras"]["targetNames"].push_back(morph.name);
  }
  json["primitives"].push_back(std::move(primitive));
  return json;
}

int add_skin(GlbDocument& document, const Mesh& mesh) {
  std::vector<mat4> matrices;
  GlbJson joints;
  for (const Joint& joint : mesh.skin) {
    joints.push_back(joint.node);
    matrices.push_back(joint.node_from_mesh);
    for (int column = 0; column < 4; ++column) matrices.back()[column].w = column == 3 ? 1 : 0;
  }
  return document.add("skins",
                      {{"joints", joints}, {"inverseBindMatrices", document.add_accessor(matrices, "MAT4")}});
}

/// One node holds all the others, since a skin's joints need a common root. Returns the scene's nodes.
GlbJson add_nodes(GlbDocument& document, const Model3d& model, const std::set<int>& left_out) {
  for (const Node& node : model.nodes) document.add("nodes", node_json(node));
  const int root = document.add("nodes", GlbJson::object());
  GlbJson in_scene = GlbJson::array({root});
  for (int i = 0; i < root; ++i) {
    if (!left_out.contains(i))
      document.json["nodes"][model.nodes[i].parent < 0 ? root : model.nodes[i].parent]["children"].push_back(
          i);
    for (const int mesh : model.nodes[i].meshes) {
      GlbJson holder{{"mesh", mesh}};
      const bool skinned = !model.meshes[mesh].skin.empty();
      if (skinned) holder["skin"] = add_skin(document, model.meshes[mesh]);
      const int number = document.add("nodes", std::move(holder));
      (skinned ? in_scene : document.json["nodes"][i]["children"]).push_back(number);
    }
  }
  return in_scene;
}

/// Times must rise, so a step is made to take the least time that a float can hold.
int add_times(GlbDocument& document, std::vector<float> times_s) {
  float last_s = -1;
  for (float& time_s : times_s) last_s = time_s = std::max({time_s, 0.0f, std::nextafter(last_s, INFINITY)});
  const int number = document.add_accessor(times_s, "SCALAR");
  document.json["accessors"][number]["min"] = GlbJson::array({times_s.front()});
  document.json["accessors"][number]["max"] = GlbJson::array({times_s.back()});
  return number;
}

void add_channel(GlbJson& animation, int node, const char* path, int times, int values) {
  animation["channels"].push_back(
      {{"sampler", animation["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
  animation["samplers"].push_back({{"input", times}, {"output", values}});
}

/// glTF keys all of a mesh's weights together.
void add_weight_channels(GlbDocument& document, const Model3d& model, const Animation& animation,
                         GlbJson& json) {
  std::map<int, std::set<float>> times_by_node;
  for (const MorphTrack& track : animation.morphs)
    for (const Key<float>& key : track.weight) times_by_node[track.node].insert(key.time_s);
  for (const auto& [node, times_s] : times_by_node) {
    Animation own{.duration_s = 2 * (animation.duration_s + 1)};  // So that the last key does not wrap round.
    std::ranges::copy_if(animation.morphs, std::back_inserter(own.morphs),
                         [&](const MorphTrack& track) { return track.node == node; });
    const int times = add_times(document, {times_s.begin(), times_s.end()});
    int holder = glb_mesh_node(model, node);
    for (const int mesh : model.nodes[node].meshes) {
      std::vector<float> weights;
      for (const float time_s : times_s) {
        std::vector<float> now = posture_at(model, own, time_s).morph_weights[node];
        now.resize(model.meshes[mesh].morphs.size());
        weights.append_range(now);
      }
      if (!weights.empty())
        add_channel(json, holder, "weights", times, document.add_accessor(weights, "SCALAR"));
      ++holder;
    }
  }
}

void add_animation(GlbDocument& document, const Model3d& model, const Animation& animation) {
  GlbJson json{{"name", animation.name}};
  const auto add = [&](int node, const char* path, const char* type, const auto& keys, const auto& value_of) {
    if (keys.empty()) return;
    const int times = add_times(document, mapped(keys, [](const auto& key) { return key.time_s; }));
    const auto values = mapped(keys, [&](const auto& key) { return value_of(key.value); });
    add_channel(json, node, path, times, document.add_accessor(values, type));
  };
  const auto same = [](vec3 value) { return value; };
  for (const NodeTrack& track : animation.nodes) {
    add(track.node, "translation", "VEC3", track.translation, same);
    add(track.node, "rotation", "VEC4", track.rotation, xyzw);
    add(track.node, "scale", "VEC3", track.scale, same);
  }
  add_weight_channels(document, model, animation, json);
  if (json.contains("channels")) document.add("animations", std::move(json));
}

}  // namespace

Result<std::string> GlbDocument::finish() {
  json["buffers"].push_back({{"byteLength", binary_.size()}});
  if (!extensions.empty()) json["extensionsUsed"] = extensions;
  if (extensions.contains("EXT_texture_webp")) json["extensionsRequired"].push_back("EXT_texture_webp");
  binary_.resize((binary_.size() + 3) / 4 * 4);
  // A picture with a stretch of zeros in it may still decode, so only a sum tells the player of the damage.
  json["asset"]["extras"]["oriel"]["adler32"] =
      adler32_z(1, reinterpret_cast<const Bytef*>(binary_.data()), binary_.size());
  std::string text = json.dump(-1, ' ', false, GlbJson::error_handler_t::replace);
  text.resize((text.size() + 3) / 4 * 4, ' ');
  const std::size_t total = 28 + text.size() + binary_.size();
  if (total > std::numeric_limits<std::uint32_t>::max())
    return fail(Errc::too_large, "the scene is past the 4 GB that a GLB file can hold");
  const auto word = [](std::size_t value) {
    return std::string{static_cast<char>(value), static_cast<char>(value >> 8),
                       static_cast<char>(value >> 16), static_cast<char>(value >> 24)};
  };
  return "glTF" + word(2) + word(total) + word(text.size()) + "JSON" + text + word(binary_.size()) +
         std::string("BIN\0", 4) + binary_;
}

GlbJson perspective_json(float half_height, float aspect) {
  return {{"type", "perspective"},
          {"perspective", {{"yfov", 2 * std::atan(half_height)}, {"aspectRatio", aspect}, {"znear", 0.05}}}};
}

int glb_mesh_node(const Model3d& model, int node) {
  std::size_t number = model.nodes.size() + 1;
  for (int i = 0; i < node; ++i) number += model.nodes[i].meshes.size();
  return static_cast<int>(number);
}

Result<std::string> to_glb(const Model3d& model, const GlbOptions& options) {
  GlbDocument document;
  if (!options.attachment.empty()) document.add_view(std::span(options.attachment));
  ORIEL_CHECK(add_materials(document, model, options));
  for (const Mesh& mesh : model.meshes)
    document.add("meshes", mesh_json(document, mesh, model.materials[mesh.material]));
  GlbJson in_scene = add_nodes(document, model, options.right_eye_nodes);
  for (const Animation& animation : model.animations) add_animation(document, model, animation);
  if (options.camera_node)
    document.json["nodes"][*options.camera_node]["camera"] = document.add("cameras", options.camera);
  else if (!options.camera.is_null())
    in_scene.push_back(document.add("nodes", {{"camera", document.add("cameras", options.camera)},
                                              {"translation", json_numbers(options.camera_at)}}));
  document.json["scene"] = document.add("scenes", {{"nodes", in_scene}, {"extras", options.extras}});
  if (!options.right_eye_nodes.empty())
    document.add("scenes", {{"name", "Right eye"}, {"nodes", options.right_eye_nodes}});
  return document.finish();
}

}  // namespace oriel
