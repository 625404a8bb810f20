#include "io/model/model_file.hpp"

#include <algorithm>
#include <array>

#include "io/model/assimp_scene.hpp"
#include "io/model/gltf.hpp"
#include "scene/lamps.hpp"

namespace oriel {
namespace {

using namespace model_io;

/// `places` says where each of the file's nodes is in the model.
std::vector<NodeLamp> read_gltf_lamps(const Gltf& gltf, std::span<const int> places) {
  const Json& lights = list(extension(gltf.json, "KHR_lights_punctual"), "lights");
  std::vector<NodeLamp> lamps;
  for (std::size_t node = 0; node < places.size(); ++node) {
    const int number = whole(extension(gltf.json["nodes"][node], "KHR_lights_punctual"), "light", -1);
    if (places[node] < 0 || number < 0 || number >= std::ssize(lights)) continue;
    const Json& light = lights[number];
    const std::string type = light.value("type", "");
    const float range = real(light, "range", 0);
    Lamp lamp{.distant = type == "directional",
              .colour = reals(light, "color", vec3(1)) * real(light, "intensity", 1),
              .inverse_range = range > 0 ? 1 / range : 0};
    if (const Json& spot = member(light, "spot"); type == "spot")
      lamp.cone =
          spot_cone(real(spot, "innerConeAngle", 0), real(spot, "outerConeAngle", glm::radians(45.f)));
    lamps.push_back({.node = places[node], .lamp = lamp});
  }
  return lamps;
}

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
  model.lamps = read_gltf_lamps(gltf, places);
  model.character = read_vrm_character(gltf, places, model);
  return model;
} catch (const Json::exception& error) {
  const std::string_view text = error.what();
  return folder.damaged(text.substr(text.find(' ') + 1));  // Without the library's own code for it.
} catch (const BadGltf& error) {
  return folder.damaged(error.what());
}

/// Nothing for glTF, whose geometry takes another way to assimp.
std::optional<SceneFormat> scene_format_of(const Path& file) {
  for (const auto& [extension, format] :
       {std::pair(".obj", SceneFormat::obj), std::pair(".fbx", SceneFormat::fbx),
        std::pair(".dae", SceneFormat::dae), std::pair(".ply", SceneFormat::ply),
        std::pair(".stl", SceneFormat::stl)})
    if (extension_of(file) == extension) return format;
  return std::nullopt;
}

bool is_read(const Path& file) {
  return scene_format_of(file) ||
         std::ranges::contains(std::array{".gltf", ".glb", ".vrm"}, extension_of(file));
}

}  // namespace

bool is_model_file_name(const Path& file) {
  static constexpr std::array others{".3dm", ".3ds",  ".3mf",  ".abc",  ".blend", ".c4d", ".e57",  ".ksplat",
                                     ".las", ".laz",  ".max",  ".pmx",  ".skp",   ".sog", ".step", ".stp",
                                     ".usd", ".usda", ".usdc", ".usdz", ".wrl",   ".x3d"};
  return is_read(file) || std::ranges::contains(others, extension_of(file));
}

std::vector<Path> files_of_model(const Path& file) {
  if (!is_read(file)) return {file};
  const Monitor silent;
  ModelFolder folder(file, silent);
  if (const Result<std::string> bytes = folder.read_model()) {
    if (const std::optional<SceneFormat> format = scene_format_of(file))
      locate_textures(*bytes, *format, folder);
    else
      locate_gltf_files(*bytes, folder);
  }
  return folder.files();
}

Result<ModelFile> read_model(const Path& file, const Monitor& monitor) {
  if (!is_read(file))
    return fail(Errc::bad_file,
                "{}: is a kind of 3D file that Oriel does not read; export it as glTF, GLB, OBJ, FBX, DAE, "
                "PLY or STL",
                utf8(file));
  ModelFolder folder(file, monitor);
  ORIEL_TRY(const std::string bytes, folder.read_model());
  const std::optional<SceneFormat> format = scene_format_of(file);
  ORIEL_TRY(Model3d model, format ? import_scene(bytes, *format, folder) : read_gltf(bytes, folder));
  model.images = folder.take_images();
  return ModelFile{.model = std::move(model), .files = folder.files()};
}

}  // namespace oriel
