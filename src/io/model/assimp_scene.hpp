#pragma once

#include <cstdint>
#include <string_view>

#include "io/model/model_folder.hpp"
#include "scene/model.hpp"

struct aiMaterial;
struct aiScene;

namespace oriel::model_io {

enum class SceneFormat : std::uint8_t { plain_glb, obj, fbx, dae, ply, stl };

/// Reads a model with assimp. Its images go to `folder`.
[[nodiscard]] Result<Model3d> import_scene(std::string_view bytes, SceneFormat format, ModelFolder& folder);

/// Adds its material libraries and textures to the files of `folder`.
void locate_textures(std::string_view bytes, SceneFormat format, ModelFolder& folder);

/// The nearest metallic-roughness material to one of any format but glTF.
[[nodiscard]] Result<Material> import_material(const aiScene& scene, const aiMaterial& from,
                                               ModelFolder& folder);

}  // namespace oriel::model_io
