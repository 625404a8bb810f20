#pragma once

#include <optional>

#include "render/gpu/scene_bindings.hpp"
#include "render/splat/splat.hpp"

namespace oriel::gpu {

/// An unprepared picture on the GPU, with the kernels of splat.wgsl. The device must outlive it.
class SplatPass {
 public:
  SplatPass(const Device& device, const RenderOptions& options);

  /// `wraps` is for a flattened panorama that goes all the way round. Fails as SceneBindings::load does.
  [[nodiscard]] Result<> load(const LayeredImage& scene, bool wraps);

  /// Sets what the next submitted `encode` draws: `band` is whole rows of the frame. The band at the top
  /// fills the z-buffer, and the others use it.
  void aim(const SplatView& view, Rect band);
  void encode(WGPUComputePassEncoder pass) const;

  [[nodiscard]] Result<> draw(const SplatView& view, ImageView<Rgba8> frame, std::size_t band_bytes);

 private:
  void compile(bool sphere);

  const Device* device_;
  RenderOptions options_;
  SceneBindings scene_;
  bool wraps_ = false;
  std::optional<bool> for_sphere_;
  bool scatters_ = false;
  Size scattered_;
  Size cells_;

  BindGroupLayout layout_;
  ComputePipeline clear_;
  ComputePipeline scatter_;
  ComputePipeline gather_;
  Buffer uniforms_;
  Buffer z_buffer_;
  Buffer spare_;  ///< Takes whichever of the z-buffer's two bindings a kernel does not use.
  BindGroup writing_;
  BindGroup reading_;
};

}  // namespace oriel::gpu
