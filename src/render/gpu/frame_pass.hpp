#pragma once

#include "oriel/image.hpp"
#include "oriel/result.hpp"
#include "render/gpu/scene_bindings.hpp"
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

  /// What it draws into, until the band changes size.
  [[nodiscard]] WGPUBuffer pixels() const { return scene_.pixels(); }

  /// Draws a whole frame, in bands of at most `band_bytes`, and fetches it.
  [[nodiscard]] Result<> draw(const SceneView& view, ImageView<Rgba8> frame, std::size_t band_bytes);

 private:
  FramePass(const Device& device, const RenderOptions& options)
      : device_(&device), options_(options), scene_(device) {}

  const Device* device_;
  RenderOptions options_;
  SceneBindings scene_;

  BindGroupLayout layout_;
  ComputePipeline plan_;
  ComputePipeline draw_;
  Buffer tiles_;
  Buffer plans_;
  BindGroup bindings_;
};

}  // namespace oriel::gpu
