#pragma once

#include <array>
#include <compare>
#include <glm/mat3x4.hpp>
#include <map>

#include "render/gpu/texture.hpp"
#include "scene/model.hpp"

// The C++ side of raster.wgsl: its data, and a pipeline for each way in which it is specialised.

namespace oriel::raster {

using gpu::Surface;

inline constexpr WGPUTextureFormat frame_format = WGPUTextureFormat_RGBA8UnormSrgb;
inline constexpr WGPUTextureFormat depth_format = WGPUTextureFormat_Depth32Float;
inline constexpr WGPUTextureFormat wall_light_format = WGPUTextureFormat_RGBA8Unorm;
inline constexpr int shadow_map_px = 1024;

struct LampUniforms {
  vec3 position;
  float distant;
  vec3 axis;
  float casts_shadow;
  vec3 colour;
  float inverse_range;
  vec4 cone;
};

struct FrameUniforms {
  mat4 clip_from_world;
  mat4 light_from_world;
  vec3 eye;
  float see_through;
  vec4 towards_key;
  vec4 key;
  vec4 sky;
  vec3 ground;
  int lamp_count;
  std::array<LampUniforms, most_lamps> lamps;
};

/// Aligned as the offsets of uniforms must be on any device.
struct alignas(256) PartUniforms {
  mat4 world_from_mesh;
  glm::mat3x4 normal_from_mesh;
  vec4 colour;
  vec3 emission;
  float alpha_cutoff;
  float metallic;
  float roughness;
  float normal_scale;
  float occlusion_strength;
  vec2 grid_cells;
  vec2 clearcoat;  ///< Its amount and its roughness.
  vec3 sheen;
  float sheen_roughness;
  vec3 attenuation;
  float transmission;
  /// For each map, the rows that make u and v from the mesh's two sets of coordinates, and the offset.
  std::array<glm::mat3x4, map_slots> maps;
};

/// What no posture changes of a vertex. Positions and normals have a buffer each.
struct VertexAttributes {
  std::array<vec2, 2> uvs{};
  vec4 colour{1};
};

enum class Pass : std::uint8_t { shadow, wall_light, wall_smoothing, frame };

struct Variant {
  Pass pass = Pass::frame;
  Shading shading = Shading::lit;
  Alpha alpha = Alpha::opaque;
  unsigned maps = 0;  ///< A bit for each slot in use.
  bool double_sided = false;
  bool mirrored = false;
  bool flat = false;
  bool layered = false;  ///< It has sheen, clearcoat or transmission.
  bool tints =
      false;  ///< Glass is drawn twice: this colours what is behind it, and then its own light is added.
  bool lamps = false;  ///< Even a loop over none would slow a software driver by a quarter.
  auto operator<=>(const Variant&) const = default;
};

/// Leaves out what does not matter to the pass, so that fewer pipelines are compiled.
[[nodiscard]] Variant variant_of(Pass pass, const Material& material, const Mesh& mesh, bool mirrored);

class Pipelines {
 public:
  Pipelines(const gpu::Device& device, int samples);

  /// Compiled on first use.
  [[nodiscard]] WGPURenderPipeline get(const Variant& variant);

  /// Group 0: the frame's uniforms, the shadow map and its sampler.
  [[nodiscard]] WGPUBindGroupLayout frame_layout() const { return frame_layout_.get(); }
  /// Group 1: a part's uniforms at an offset, then a texture and a sampler for each map.
  [[nodiscard]] WGPUBindGroupLayout part_layout() const { return part_layout_.get(); }

 private:
  [[nodiscard]] gpu::RenderPipeline compile(const Variant& variant) const;

  WGPUDevice device_;
  int samples_;
  gpu::BindGroupLayout frame_layout_;
  gpu::BindGroupLayout part_layout_;
  gpu::PipelineLayout layout_;
  gpu::ShaderModule shader_;
  std::map<Variant, gpu::RenderPipeline> compiled_;
};

/// Numbers the entries in their order. Only the first, of uniforms, is also for the vertex shader.
[[nodiscard]] gpu::BindGroupLayout create_layout(WGPUDevice device,
                                                 std::vector<WGPUBindGroupLayoutEntry> entries);

/// Binds the entries in their order.
[[nodiscard]] gpu::BindGroup create_bind_group(const gpu::Device& device, WGPUBindGroupLayout layout,
                                               std::span<WGPUBindGroupEntry> entries);

}  // namespace oriel::raster
