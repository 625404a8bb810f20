#pragma once

// What the files that read glTF share. assimp reads its geometry, from a plain copy that is made here, since
// it lacks meshopt and Draco and misreads quantised attributes. Materials and VRM come from the JSON.

#include <nlohmann/json.hpp>
#include <span>
#include <stdexcept>

#include "io/model/model_folder.hpp"
#include "scene/model.hpp"

namespace oriel::model_io {

using Json = nlohmann::json;

// glTF's codes for the types of numbers.
inline constexpr int gltf_i8 = 5120;
inline constexpr int gltf_u8 = 5121;
inline constexpr int gltf_i16 = 5122;
inline constexpr int gltf_u16 = 5123;
inline constexpr int gltf_u32 = 5125;
inline constexpr int gltf_f32 = 5126;

/// A fault of structure. It is thrown, as those of the JSON library are, and both are caught in one place.
struct BadGltf : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Gltf {
  Json json;
  std::vector<std::string> views;  ///< The bytes of each buffer view, decompressed.
};

/// Takes JSON or GLB. Checks the extensions, and that the nodes make a tree.
[[nodiscard]] Result<Gltf> open_gltf(std::string_view bytes, ModelFolder& folder);

/// Puts plain data in place of what Draco compressed.
[[nodiscard]] Result<> unpack_draco(Gltf& gltf, const ModelFolder& folder);

/// Adds the files of its buffers and images to those of `folder`, and reads none of them.
void locate_gltf_files(std::string_view bytes, ModelFolder& folder);

/// The bytes of a data URI, or of the file that any other names.
[[nodiscard]] Result<std::string> read_uri(const std::string& uri, ModelFolder& folder);

/// The nodes, meshes, skins and animations as a GLB with no extensions, strides or curves. Each node and
/// material is named by its number, and each instance of a mesh becomes a node with no name.
[[nodiscard]] Result<std::string> plain_glb(const Gltf& gltf, const ModelFolder& folder);
/// -1 for a name that assimp made up.
[[nodiscard]] int number_in_plain_name(std::string_view name);

/// In the file's order. Their images go to `folder`.
[[nodiscard]] Result<std::vector<Material>> read_materials(const Gltf& gltf, ModelFolder& folder);

/// `material` has the diffuse colour and its map. `factors` and `map` hold the specular colour, then the
/// glossiness.
[[nodiscard]] Result<> convert_specular_glossiness(Material& material, vec4 factors, const TextureMap& map,
                                                   ModelFolder& folder);

/// From VRM 0.x or 1.0, if it is either. `places` says where each of the file's nodes is in `model`.
[[nodiscard]] Character read_vrm_character(const Gltf& gltf, std::span<const int> places,
                                           const Model3d& model);

/// A member, or an empty object if there is none.
[[nodiscard]] const Json& member(const Json& object, const char* key);
[[nodiscard]] const Json& extension(const Json& object, const char* name);
/// A member that is an array, or an empty array if there is none.
[[nodiscard]] const Json& list(const Json& object, const char* key);
/// A number from 0 to 2^31 - 1.
[[nodiscard]] int whole(const Json& value);
[[nodiscard]] int whole(const Json& object, const char* key, int otherwise);
/// The same, checked to be a place in the file's list `key`.
[[nodiscard]] int place_in(const Gltf& gltf, const char* key, const Json& value);
[[nodiscard]] const Json& item_in(const Gltf& gltf, const char* key, const Json& value);
[[nodiscard]] float real(const Json& value);
[[nodiscard]] float real(const Json& object, const char* key, float otherwise);

template <int Length>
[[nodiscard]] glm::vec<Length, float> reals(const Json& object, const char* key,
                                            glm::vec<Length, float> otherwise) {
  if (object.contains(key))
    for (int i = 0; i < Length; ++i) otherwise[i] = real(object[key].at(i));
  return otherwise;
}

}  // namespace oriel::model_io
