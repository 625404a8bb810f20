#pragma once

#include <bit>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "oriel/result.hpp"
#include "scene/model.hpp"

namespace oriel {

using GlbJson = nlohmann::json;

struct GlbOptions {
  GlbJson extras;                        ///< The scene's.
  std::vector<GlbJson> material_extras;  ///< By material, as far as it goes.
  /// For pictures with alpha, in place of PNG. It is far smaller, but viewers must know EXT_texture_webp.
  bool webp = false;
  int quality = 90;
  std::set<int> lossless_images;  ///< Those that hold numbers and not colours.
  GlbJson camera;                 ///< A glTF camera, or null.
  vec3 camera_at{0};
  std::optional<int> camera_node;  ///< One of the model's that holds the camera, in place of `camera_at`.
  std::string_view attachment;     ///< Bytes that only the extras name. They become the first buffer view.
  /// Nodes with no parent that make a second scene, which viewers do not show unless they are asked to.
  std::set<int> right_eye_nodes;
};

/// A glTF camera, from the tangent of half its height.
[[nodiscard]] GlbJson perspective_json(float half_height, float aspect);

/// Nodes and materials keep their numbers. Each of a node's meshes gets a further node, and this is the
/// first.
[[nodiscard]] int glb_mesh_node(const Model3d& model, int node);

/// The bytes of a binary glTF file.
[[nodiscard]] Result<std::string> to_glb(const Model3d& model, const GlbOptions& options);

/// Vectors, and matrices by column.
template <class Numbers>
[[nodiscard]] GlbJson json_numbers(const Numbers& numbers) {
  const auto floats = std::bit_cast<std::array<float, sizeof numbers / sizeof(float)>>(numbers);
  return std::vector(floats.begin(), floats.end());
}

}  // namespace oriel
