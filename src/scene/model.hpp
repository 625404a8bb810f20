#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_precision.hpp>
#include <glm/vec4.hpp>
#include <string>
#include <vector>

#include "oriel/image.hpp"
#include "scene/character.hpp"
#include "scene/light.hpp"
#include "view/window.hpp"

// A 3D model as plain data, in glTF's conventions: +y is up, front faces run anticlockwise, and texture
// coordinates count from the picture's top left corner. Colours are linear. An index of -1 means none.

namespace oriel {

using glm::quat;
using glm::vec4;

enum class Wrap : std::uint8_t { repeat, clamp, mirror };

/// How a material lays one of the model's images on a mesh.
struct TextureMap {
  int image = -1;
  int uv_set = 0;  ///< 0 or 1.
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  bool blocky = false;  ///< Magnified without a filter, as for pixel art.
  /// Coordinates are scaled, then turned, then offset.
  vec2 scale{1};
  float rotation_rad = 0;
  vec2 offset{0};

  [[nodiscard]] vec2 transformed(vec2 uv) const {
    const vec2 p = scale * uv;
    return offset + std::cos(rotation_rad) * p + std::sin(rotation_rad) * vec2(p.y, -p.x);
  }
};

/// The places in `Material::maps`. Roughness is in its map's green and metalness in its blue.
enum MapSlot : std::uint8_t {
  colour_map,
  emission_map,
  metal_rough_map,
  normal_map,
  occlusion_map,
  map_slots
};

enum class Shading : std::uint8_t {
  lit,    ///< Metallic-roughness.
  unlit,  ///< Shows its colour exactly.
  /// A matte wall that catches soft shadows. Its light is gathered at the texels of its colour map and not at
  /// the frame's pixels, so its first coordinates must cover that map once. One node may show it.
  wall,
};

enum class Alpha : std::uint8_t { opaque, mask, blend, add };

struct Material {
  std::string name;
  Shading shading = Shading::lit;
  vec4 colour{1};
  float metallic = 0;
  float roughness = 1;
  vec3 emission{0};
  vec3 sheen{0};  ///< The colour of the glow that cloth has where it turns away.
  float sheen_roughness = 0;
  float clearcoat = 0;  ///< How much of a clear varnish lies over it.
  float clearcoat_roughness = 0;
  /// The share of the matte light that passes through in its colour, unbent. Above 0, `alpha` is `blend`.
  float transmission = 0;
  vec3 attenuation{1};  ///< What the inside leaves of that light.
  float normal_scale = 1;
  float occlusion_strength = 1;
  Alpha alpha = Alpha::opaque;
  float alpha_cutoff = 0.5f;
  bool double_sided = false;
  bool casts_shadow = true;
  vec2 grid_cells{0};  ///< A wall is ruled into this many cells along u and v.
  std::array<TextureMap, map_slots> maps;
};

struct Joint {
  int node = 0;
  mat4 node_from_mesh{1};
};

/// A change of shape. It lists only the vertices that move.
struct MorphTarget {
  struct Delta {
    std::uint32_t vertex;
    vec3 position;
    vec3 normal;
  };
  std::string name;
  float rest_weight = 0;
  std::vector<Delta> deltas;
};

/// Triangles of one material. Each list of attributes is either empty or as long as `positions`.
struct Mesh {
  int material = 0;
  std::vector<std::uint32_t> indices;
  std::vector<vec3> positions;
  std::vector<vec3> normals;  ///< Without them, each triangle is flat.
  std::array<std::vector<vec2>, 2> uvs;
  std::vector<vec4> colours;
  std::vector<Joint> skin;           ///< If there is one, it alone places the mesh.
  std::vector<glm::u16vec4> joints;  ///< Places in `skin`.
  std::vector<vec4> joint_weights;   ///< Each sums to 1.
  std::vector<MorphTarget> morphs;
};

struct Node {
  std::string name;
  int parent = -1;  ///< Always an earlier node.
  mat4 parent_from_node{1};
  std::vector<int> meshes;  ///< They share the node's morph weights.
};

template <class Value>
struct Key {
  float time_s;
  Value value;
};

/// Keys are in order of time and joined by straight lines. An empty list leaves its part at identity.
struct NodeTrack {
  int node = 0;
  std::vector<Key<vec3>> translation;
  std::vector<Key<quat>> rotation;
  std::vector<Key<vec3>> scale;
};

struct MorphTrack {
  int node = 0;
  int morph = 0;
  std::vector<Key<float>> weight;
};

struct Animation {
  std::string name;
  double duration_s = 0;
  std::vector<NodeTrack> nodes;
  std::vector<MorphTrack> morphs;
};

struct NodeLamp {
  int node = 0;
  Lamp lamp;  ///< In the node's frame. The scale of the node changes neither its light nor its range.
};

struct Model3d {
  std::vector<Node> nodes;
  std::vector<Mesh> meshes;
  std::vector<Material> materials;
  std::vector<Image<Rgba8>> images;
  std::vector<Animation> animations;
  Character character;  ///< As far as the file states it.
  std::vector<NodeLamp> lamps;
};

}  // namespace oriel
