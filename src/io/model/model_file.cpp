#include "io/model/model_file.hpp"

#include <algorithm>
#include <array>

#include "io/model/assimp_scene.hpp"
#include "io/model/gltf.hpp"

namespace oriel {
namespace {

using namespace model_io;

Result<Model3d> read_gltf(std::string_view bytes, ModelFolder& folder) try {
  ORIEL_TRY(const Gltf gltf, open_gltf(bytes, folder));
  Model3d model;
  {
    ORIEL_TRY(const std::string plain, plain_glb(gltf, folder));
    ORIEL_TRY(model, import_scene(plain, SceneFormat::plain_glb, folder));
  }
  // Nodes and materials were named by their numbers, which assimp does not keep.
  std::vector<int> places(list(gltf.json, "nodes").size(), -1);
  for (int place = 0; place < std::ssize(model.nodes); ++place) {
    std::string& name = model.nodes[place].name;
    const int number = number_in_plain_name(name);
    name = number < 0 ? "" : gltf.json["nodes"][number].value("name", "");
    if (number >= 0) places[number] = place;
  }
  const auto unnamed = static_cast<int>(list(gltf.json, "materials").size());
  for (Mesh& mesh : model.meshes) {
    const int number = number_in_plain_name(model.materials[mesh.material].name);
    mesh.material = number < 0 ? unnamed : number;
  }
  ORIEL_TRY(model.materials, read_materials(gltf, folder));
  model.materials.push_back({.roughness = 0.6f});
  model.character = read_vrm_character(gltf, places, model);
  return model;
} catch (const Json::exception& error) {
  const std::string_view text = error.what();
  return folder.damaged(text.substr(text.find(' ') + 1));  // Without the library's own code for it.
} catch (const BadGltf& error) {
  return folder.damaged(error.what());
}

}  // namespace

bool is_model_file_name(const Path& file) {
  return std::ranges::contains(std::array{".gltf", ".glb", ".vrm", ".obj", ".fbx"}, extension_of(file));
}

std::vector<Path> files_of_model(const Path& file) {
  const Monitor silent;
  ModelFolder folder(file, silent);
  if (const Result<std::string> bytes = folder.read_model()) {
    const std::string extension = extension_of(file);
    if (extension == ".obj" || extension == ".fbx")
      locate_textures(*bytes, extension == ".obj" ? SceneFormat::obj : SceneFormat::fbx, folder);
    else
      locate_gltf_files(*bytes, folder);
  }
  return folder.files();
}

Result<ModelFile> read_model(const Path& file, const Monitor& monitor) {
  if (!is_model_file_name(file))
    return fail(Errc::bad_file, "{}: is not a model that Oriel reads; give a glTF, GLB, VRM, OBJ or FBX",
                utf8(file));
  ModelFolder folder(file, monitor);
  ORIEL_TRY(const std::string bytes, folder.read_model());
  const std::string extension = extension_of(file);
  ORIEL_TRY(Model3d model, extension == ".obj"   ? import_scene(bytes, SceneFormat::obj, folder)
                           : extension == ".fbx" ? import_scene(bytes, SceneFormat::fbx, folder)
                                                 : read_gltf(bytes, folder));
  model.images = folder.take_images();
  return ModelFile{.model = std::move(model), .files = folder.files()};
}

}  // namespace oriel
