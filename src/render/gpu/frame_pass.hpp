#pragma once

#include "core/image.hpp"
#include "core/result.hpp"
#include "render/gpu/device.hpp"
#include "render/method.hpp"
#include "render/sample/sample.hpp"
#include "scene/layered_image.hpp"

namespace oriel::gpu {

/// A scene on the GPU with one method's kernels. It draws a band of a frame into a buffer there.
class FramePass {
 public:
  /// Fails with Errc::too_large if the scene is past the device's limits. The device must outlive the result.
  [[nodiscard]] static Result<FramePass> create(const Device& device, const LayeredImage& scene,
                                                const RenderOptions& options);

  /// Sets what the next submitted `encode` draws: `band` is whole rows of the frame, from a multiple of
  /// `tile_px`.
  void aim(const SceneView& view, Rect band);

  void encode(WGPUComputePassEncoder pass) const;

  /// The band's Rgba8 pixels, with no gap between rows.
  [[nodiscard]] WGPUBuffer pixels() const { return pixels_.get(); }

 private:
  void bind_outputs();

  const Device* device_ = nullptr;
  RenderOptions options_;
  Size scene_size_;
  int layer_count_ = 0;
  Size band_;

  BindGroupLayout layout_;
  ComputePipeline plan_;
  ComputePipeline draw_;
  TextureView colours_;
  TextureView nearnesses_;
  Sampler linear_sampler_;
  Sampler point_sampler_;
  Buffer frame_;
  Buffer tiles_;
  Buffer plans_;
  Buffer pixels_;
  BindGroup bindings_;
};

}  // namespace oriel::gpu
