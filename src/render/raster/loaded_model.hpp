#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "render/raster/mipmaps.hpp"
#include "render/raster/pipelines.hpp"
#include "scene/posture.hpp"

namespace oriel::raster {

struct ShapeBuffers {
  gpu::Buffer positions;
  gpu::Buffer normals;  ///< Null for a flat mesh.
  BoundingBox bounds;
};

/// One mesh as one node shows it.
struct Part {
  int node = 0;
  int mesh = 0;
  mat4 world_from_mesh{1};
  BoundingBox world_bounds;
  bool mirrored = false;
  /// For a mesh that deforms: its shape, and what that was made from.
  ShapeBuffers shape;
  std::vector<float> morph_weights;
  std::vector<mat4> joints;
};

/// A model's buffers and textures, in one posture.
class LoadedModel {
 public:
  [[nodiscard]] static Result<std::shared_ptr<LoadedModel>> create(std::shared_ptr<gpu::Device> device,
                                                                   const Pipelines& pipelines,
                                                                   std::shared_ptr<const Model3d> model);

  /// Uploads only what differs from the last posture, and returns whether that changes a shadow.
  bool set_posture(const Posture& posture, const mat4& world_from_model);

  [[nodiscard]] std::span<const Part> parts() const { return parts_; }
  [[nodiscard]] const Material& material_of(const Part& part) const {
    return model_->materials[model_->meshes[part.mesh].material];
  }
  /// What a wall's Pass::wall_light or Pass::wall_smoothing draws to.
  [[nodiscard]] WGPUTextureView wall_target(const Part& part, Pass pass) const;

  /// Draws one of `parts`. The frame's bind group is the caller's to set.
  void encode(WGPURenderPassEncoder encoder, Pipelines& pipelines, Pass pass, const Part& part,
              bool has_lamps) const;

 private:
  struct MeshBuffers {
    gpu::Buffer indices;
    gpu::Buffer attributes;
    ShapeBuffers shape;  ///< Unless it deforms.
  };
  struct Bindings {
    gpu::BindGroup maps;
    /// For a wall: each pass reads, in place of the colour map, what the one before it drew.
    std::map<Pass, Surface> wall_targets;
    std::map<Pass, gpu::BindGroup> wall_sources;
  };

  template <class T>
  void upload(gpu::Buffer& buffer, const std::vector<T>& values, WGPUBufferUsage usage) const;
  void upload(ShapeBuffers& shape, const std::vector<vec3>& positions,
              const std::vector<vec3>& normals) const;
  [[nodiscard]] MeshBuffers upload(const Mesh& mesh) const;
  [[nodiscard]] WGPUTextureView texture(int image, Texels texels);
  [[nodiscard]] WGPUSampler sampler(const TextureMap& map, bool anisotropic);
  [[nodiscard]] Bindings bind(const Material& material, WGPUBindGroupLayout layout);

  std::shared_ptr<gpu::Device> device_;
  std::shared_ptr<const Model3d> model_;
  std::vector<MeshBuffers> meshes_;
  std::vector<Bindings> materials_;
  std::map<std::pair<int, Texels>, Surface> textures_;
  std::map<std::tuple<Wrap, Wrap, bool, bool>, gpu::Sampler> samplers_;
  std::vector<Part> parts_;
  gpu::Buffer uniforms_;
  std::optional<Posture> posture_;
  mat4 world_from_model_{1};
};

}  // namespace oriel::raster
