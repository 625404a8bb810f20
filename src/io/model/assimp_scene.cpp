#include "io/model/assimp_scene.hpp"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "core/limits.hpp"
#include "io/gaussians/ply.hpp"
#include "io/model/collada.hpp"
#include "io/model/mtl.hpp"
#include "io/model/obj.hpp"
#include "scene/colour.hpp"
#include "scene/lamps.hpp"
#include "scene/posture.hpp"

namespace oriel::model_io {
namespace {

/// Gives assimp the model's bytes under a made-up name, and whatever else it asks for through the folder.
class FolderSystem final : public Assimp::IOSystem {
 public:
  FolderSystem(std::string name, std::string_view bytes, ModelFolder& folder)
      : name_(std::move(name)), bytes_(bytes), folder_(&folder) {}

  bool Exists(const char* /*name*/) const override { return true; }
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    const std::string_view bytes = name == name_ ? bytes_ : other_file(name);
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  }

 private:
  /// One that cannot be read is given as blank, or assimp would go on to guess at other names.
  std::string_view other_file(const std::string& name) {
    Result<std::string> bytes = folder_->read(folder_->relocated(bare_name(name)));
    if (!bytes) folder_->warn(bytes.error().message + " (drawn without its materials)");
    return others_.try_emplace(name, bytes.transform(with_textures_marked).value_or("\n\n\n\n\n\n\n\n"))
        .first->second;
  }

  std::string name_;
  std::string_view bytes_;
  ModelFolder* folder_;
  std::map<std::string, std::string> others_;
};

vec3 from_assimp(const aiVector3D& v) { return {v.x, v.y, v.z}; }
quat from_assimp(const aiQuaternion& q) { return {q.w, q.x, q.y, q.z}; }
mat4 from_assimp(const aiMatrix4x4& m) {
  return {m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2, m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4};
}

/// assimp leaves a list null when it is absent.
template <class T>
std::span<T> items(T* first, unsigned count) {
  return {first, first == nullptr ? 0 : count};
}

using NodesByName = std::map<std::string, int, std::less<>>;

int node_named(const NodesByName& nodes, std::string_view name) {
  const auto found = nodes.find(name);
  return found == nodes.end() ? -1 : found->second;
}

Result<std::vector<Node>> import_nodes(const aiScene& scene, const ModelFolder& folder) {
  struct Visit {
    const aiNode* node;
    int parent;
    int depth;
  };
  std::vector<Node> nodes;
  std::uint64_t showings = 0;
  std::uint64_t triangles = 0;
  for (std::vector<Visit> stack{{scene.mRootNode, -1, 0}}; !stack.empty();) {
    const auto [from, parent, depth] = stack.back();
    stack.pop_back();
    Node& node = nodes.emplace_back(from->mName.C_Str(), parent, from_assimp(from->mTransformation));
    for (const unsigned mesh : items(from->mMeshes, from->mNumMeshes)) {
      node.meshes.push_back(static_cast<int>(mesh));
      triangles += scene.mMeshes[mesh]->mNumFaces;
    }
    showings += node.meshes.size();
    // Less one for the root that assimp may add.
    ORIEL_CHECK(folder.check_limit(nodes.size() - 1, limits::scene_nodes, "nodes"));
    ORIEL_CHECK(folder.check_limit(std::max(depth - 1, 0), limits::scene_node_depth, "levels of nodes"));
    ORIEL_CHECK(folder.check_limit(showings, limits::scene_nodes, "meshes"));
    ORIEL_CHECK(folder.check_limit(triangles, limits::scene_triangles, "triangles"));
    for (unsigned i = from->mNumChildren; i > 0; --i)
      stack.push_back({from->mChildren[i - 1], static_cast<int>(nodes.size()) - 1, depth + 1});
  }
  return nodes;
}

/// Keeps each vertex's four strongest joints. `owner` holds the vertices that no joint does.
void import_skin(const aiMesh& from, const NodesByName& nodes, int owner, Mesh& mesh) {
  mesh.skin = {{.node = owner}};
  mesh.joints.resize(from.mNumVertices, glm::u16vec4(0));
  mesh.joint_weights.resize(from.mNumVertices, vec4(0));
  for (const aiBone* bone : items(from.mBones, std::min(from.mNumBones, 65535U))) {
    const int node = node_named(nodes, bone->mName.C_Str());
    if (node < 0) continue;
    for (const aiVertexWeight& pull : items(bone->mWeights, bone->mNumWeights)) {
      if (pull.mVertexId >= from.mNumVertices) continue;
      vec4& weights = mesh.joint_weights[pull.mVertexId];
      const auto weakest = static_cast<int>(std::min_element(&weights.x, &weights.x + 4) - &weights.x);
      if (!(pull.mWeight > weights[weakest])) continue;
      weights[weakest] = pull.mWeight;
      mesh.joints[pull.mVertexId][weakest] = static_cast<std::uint16_t>(mesh.skin.size());
    }
    mesh.skin.push_back({.node = node, .node_from_mesh = from_assimp(bone->mOffsetMatrix)});
  }
  for (vec4& weights : mesh.joint_weights) {
    const float sum = glm::dot(weights, vec4(1));
    weights = sum > 0 ? weights / sum : vec4(1, 0, 0, 0);
  }
}

/// assimp holds the whole changed shape.
MorphTarget import_morph(const aiAnimMesh& from, const Mesh& mesh, SceneFormat format) {
  // For FBX it reports the weight at which the shape is whole, not the one at rest.
  MorphTarget morph{.name = from.mName.C_Str(), .rest_weight = format == SceneFormat::fbx ? 0 : from.mWeight};
  for (std::uint32_t i = 0; i < std::min<std::size_t>(from.mNumVertices, mesh.positions.size()); ++i) {
    const MorphTarget::Delta delta{
        .vertex = i,
        .position = from.HasPositions() ? from_assimp(from.mVertices[i]) - mesh.positions[i] : vec3(0),
        .normal = from.HasNormals() && !mesh.normals.empty() ? from_assimp(from.mNormals[i]) - mesh.normals[i]
                                                             : vec3(0)};
    if (delta.position != vec3(0) || delta.normal != vec3(0)) morph.deltas.push_back(delta);
  }
  return morph;
}

Mesh import_mesh(const aiMesh& from, SceneFormat format) {
  Mesh mesh{.material = static_cast<int>(from.mMaterialIndex)};
  const unsigned count = from.mNumVertices;
  for (const aiFace& face : items(from.mFaces, from.mNumFaces))
    if (face.mNumIndices == 3 && std::ranges::max(std::span(face.mIndices, 3)) < count)
      mesh.indices.insert(mesh.indices.end(), face.mIndices, face.mIndices + 3);
  if (!mesh.indices.empty()) {
    for (const aiVector3D& position : items(from.mVertices, count))
      mesh.positions.push_back(from_assimp(position));
    // STL's triangles are flat, and its normals are often left at zero.
    for (const aiVector3D& normal : items(from.mNormals, format == SceneFormat::stl ? 0 : count))
      mesh.normals.push_back(from_assimp(normal));
    for (std::size_t set = 0; set < mesh.uvs.size(); ++set)
      for (const aiVector3D& uv : items(from.mTextureCoords[set], count))
        mesh.uvs[set].emplace_back(uv.x, 1 - uv.y);
    for (const aiColor4D& colour : items(from.mColors[0], count)) {
      const vec3 rgb(colour.r, colour.g, colour.b);
      mesh.colours.emplace_back(format == SceneFormat::plain_glb ? rgb : linear_from_srgb(rgb), colour.a);
    }
  }
  for (const aiAnimMesh* morph : items(from.mAnimMeshes, from.mNumAnimMeshes))
    mesh.morphs.push_back(import_morph(*morph, mesh, format));
  return mesh;
}

Animation import_animation(const aiAnimation& from, const NodesByName& nodes) {
  const double rate = from.mTicksPerSecond > 0 ? from.mTicksPerSecond : 25;
  const auto seconds = [&](double ticks) { return static_cast<float>(std::clamp(ticks / rate, -1e9, 1e9)); };
  const auto keys_of = [&](const auto* first, unsigned count) {
    std::vector<Key<decltype(from_assimp(first->mValue))>> keys;
    for (const auto& key : items(first, count)) keys.push_back({seconds(key.mTime), from_assimp(key.mValue)});
    return keys;
  };
  Animation animation{.name = from.mName.C_Str(), .duration_s = std::max(0.f, seconds(from.mDuration))};
  for (const aiNodeAnim* track : items(from.mChannels, from.mNumChannels))
    if (const int node = node_named(nodes, track->mNodeName.C_Str()); node >= 0)
      animation.nodes.push_back({.node = node,
                                 .translation = keys_of(track->mPositionKeys, track->mNumPositionKeys),
                                 .rotation = keys_of(track->mRotationKeys, track->mNumRotationKeys),
                                 .scale = keys_of(track->mScalingKeys, track->mNumScalingKeys)});

  for (const aiMeshMorphAnim* track : items(from.mMorphMeshChannels, from.mNumMorphMeshChannels)) {
    const std::string_view name = track->mName.C_Str();
    // FBX adds a star and the number of the node's mesh.
    const int node = node_named(nodes, nodes.contains(name) ? name : name.substr(0, name.rfind('*')));
    if (node < 0) continue;
    std::map<unsigned, std::vector<Key<float>>> weights;
    for (const aiMeshMorphKey& key : items(track->mKeys, track->mNumKeys))
      for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i)
        weights[key.mValues[i]].push_back({seconds(key.mTime), static_cast<float>(key.mWeights[i])});
    for (auto& [morph, keys] : weights)
      animation.morphs.push_back({.node = node, .morph = static_cast<int>(morph), .weight = std::move(keys)});
  }
  return animation;
}

std::vector<NodeLamp> import_lamps(const aiScene& scene, const NodesByName& nodes) {
  std::vector<NodeLamp> lamps;
  for (const aiLight* from : items(scene.mLights, scene.mNumLights)) {
    const int node = node_named(nodes, from->mName.C_Str());
    if (node < 0 || from->mType == aiLightSource_AMBIENT) continue;
    Lamp lamp{.distant = from->mType == aiLightSource_DIRECTIONAL,
              .position = from_assimp(from->mPosition),
              .axis = from_assimp(from->mDirection),
              .colour = {from->mColorDiffuse.r, from->mColorDiffuse.g, from->mColorDiffuse.b}};
    // These angles are from side to side.
    if (from->mType == aiLightSource_SPOT)
      lamp.cone = spot_cone(from->mAngleInnerCone / 2, from->mAngleOuterCone / 2);
    lamps.push_back({.node = node, .lamp = lamp});
  }
  return lamps;
}

Result<> check_drawable(const Model3d& model, const ModelFolder& folder) {
  const auto finite = [](vec3 point) { return std::isfinite(point.x + point.y + point.z); };
  const BoundingBox bounds = bounds_of(model, rest_posture(model));
  const bool sound =
      std::ranges::all_of(model.meshes,
                          [&](const Mesh& mesh) { return std::ranges::all_of(mesh.positions, finite); }) &&
      std::ranges::all_of(model_from_nodes(model, rest_posture(model)),
                          [&](const mat4& transform) { return finite(transform * vec4(1)); });
  if (!sound || !(bounds.empty() || finite(bounds.size())))
    return folder.damaged("it holds a number that is not finite");
  if (bounds.empty()) return folder.nothing_to_draw();
  return {};
}

Result<Model3d> import_model(const aiScene& scene, SceneFormat format, ModelFolder& folder) {
  Model3d model;
  ORIEL_TRY(model.nodes, import_nodes(scene, folder));
  // STL comes from CAD and printing, where z is up.
  if (format == SceneFormat::stl)
    model.nodes.front().parent_from_node = mat4(mat3(1, 0, 0, 0, 0, -1, 0, 1, 0));
  NodesByName nodes;
  std::vector<int> owners(scene.mNumMeshes);
  for (int node = 0; node < std::ssize(model.nodes); ++node) {
    nodes.try_emplace(model.nodes[node].name, node);
    for (const int mesh : model.nodes[node].meshes) owners[mesh] = node;
  }
  for (const aiMesh* from : items(scene.mMeshes, scene.mNumMeshes)) {
    Mesh mesh = import_mesh(*from, format);
    if (from->HasBones() && !mesh.indices.empty())
      import_skin(*from, nodes, owners[model.meshes.size()], mesh);
    model.meshes.push_back(std::move(mesh));
  }
  ORIEL_CHECK(check_drawable(model, folder));
  if (std::ranges::any_of(items(scene.mMeshes, scene.mNumMeshes), [](const aiMesh* mesh) {
        return (mesh->mPrimitiveTypes & (aiPrimitiveType_POINT | aiPrimitiveType_LINE)) != 0;
      }))
    folder.warn(folder.model_name() + ": its points and lines are left out; only triangles are drawn");

  for (const aiMaterial* from : items(scene.mMaterials, scene.mNumMaterials)) {
    ORIEL_TRY(model.materials.emplace_back(), import_material(scene, *from, folder));
  }
  // These two have no materials, and assimp makes one up.
  if (format == SceneFormat::ply || format == SceneFormat::stl) {
    for (const Mesh& mesh : model.meshes) {
      Material& material = model.materials[mesh.material];
      const bool is_painted = !mesh.colours.empty() || material.maps[colour_map].image >= 0;
      material = {.colour = vec4(vec3(is_painted ? 1 : 0.6f), 1),
                  .roughness = 0.7f,
                  .double_sided = true,
                  .maps = material.maps};
    }
  }
  for (const aiAnimation* from : items(scene.mAnimations, scene.mNumAnimations))
    model.animations.push_back(import_animation(*from, nodes));
  model.lamps = import_lamps(scene, nodes);
  return model;
}

/// The name by which assimp tells the format.
std::string stand_in_name(SceneFormat format) {
  return std::string("model.") +
         std::array{"glb", "obj", "fbx", "dae", "ply", "stl"}[std::to_underlying(format)];
}

/// What assimp trusts, and would take any time or memory over.
Result<> check_counts(std::string_view bytes, SceneFormat format, const ModelFolder& folder) {
  if (format == SceneFormat::dae) return check_collada_nodes(bytes, folder);
  if (format != SceneFormat::ply) return {};
  ORIEL_TRY(const gaussian_io::Ply ply, gaussian_io::parse_ply_header(folder.model_name(), bytes));
  ORIEL_CHECK(folder.check_limit(ply.count_of("face"), limits::scene_triangles, "triangles"));
  return gaussian_io::check_ply_size(folder.model_name(), ply, bytes.size());
}

/// An OBJ with the same material libraries and one triangle, which is quick to read.
std::string libraries_alone(std::string_view obj) {
  std::string text;
  for (std::size_t at = 0; (at = obj.find("mtllib", at)) != std::string_view::npos;) {
    const std::size_t end = std::min(obj.find_first_of("\r\n", at), obj.size());
    text.append(obj.substr(at, end - at)).push_back('\n');
    at = end;
  }
  return text + "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
}

}  // namespace

void locate_textures(std::string_view bytes, SceneFormat format, ModelFolder& folder) {
  if (format == SceneFormat::stl || !check_counts(bytes, format, folder)) return;
  const std::string brief = format == SceneFormat::obj ? libraries_alone(bytes) : "";
  const std::string name = stand_in_name(format);
  Assimp::Importer importer;
  importer.SetIOHandler(new FolderSystem(name, brief.empty() ? bytes : brief, folder));
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_WEIGHTS, false);
  const aiScene* scene = importer.ReadFile(name, 0);
  if (scene == nullptr) return;
  for (const aiMaterial* material : items(scene->mMaterials, scene->mNumMaterials))
    for (int kind = 0; kind <= AI_TEXTURE_TYPE_MAX; ++kind)
      if (aiString path; material->GetTexture(static_cast<aiTextureType>(kind), 0, &path) == AI_SUCCESS)
        std::ignore = folder.locate(folder.relocated(read_marked_texture(path.C_Str()).file));
}

Result<Model3d> import_scene(std::string_view bytes, SceneFormat format, ModelFolder& folder) {
  ORIEL_CHECK(check_counts(bytes, format, folder));
  const std::string name = stand_in_name(format);
  const std::optional<std::string> respelt =
      format == SceneFormat::obj ? with_numbers_in_full(bytes) : std::nullopt;
  Assimp::Importer importer;
  importer.SetIOHandler(new FolderSystem(name, respelt ? std::string_view(*respelt) : bytes, folder));
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  if (format == SceneFormat::obj) importer.SetPropertyFloat(AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, 40);
  unsigned steps = aiProcess_Triangulate;
  if (format == SceneFormat::obj) steps |= aiProcess_GenSmoothNormals | aiProcess_JoinIdenticalVertices;
  // Triangulating trusts the indices, which the PLY reader does not check.
  if (format == SceneFormat::ply) steps |= aiProcess_ValidateDataStructure | aiProcess_GenSmoothNormals;
  if (format == SceneFormat::fbx) steps |= aiProcess_GlobalScale;  // To metres.

  const aiScene* scene = importer.ReadFile(name, steps);
  ORIEL_CHECK(folder.check_cancelled());
  if (scene == nullptr) return folder.damaged(importer.GetErrorString());
  if (scene->mRootNode == nullptr) return folder.nothing_to_draw();
  return import_model(*scene, format, folder);
}

}  // namespace oriel::model_io
