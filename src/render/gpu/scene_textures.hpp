#pragma once

#include <memory>

#include "render/gpu/kernel.hpp"
#include "render/gpu/texture.hpp"
#include "render/sample/sample.hpp"

namespace oriel::gpu {

/// A LayeredImage on the GPU, as sample.wgsl reads it.
class SceneTextures {
 public:
  explicit SceneTextures(std::shared_ptr<Device> device);

  /// Fails with Errc::too_large past the device's limits. A `wrap_border` of that many columns is left out on
  /// each side. The picture then repeats sideways, and is read from one width to the right.
  [[nodiscard]] Result<> load(const LayeredImage& scene, int wrap_border);

  [[nodiscard]] const std::shared_ptr<Device>& device() const { return device_; }
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] bool wraps() const { return wraps_; }
  [[nodiscard]] TargetFormat drawn() const { return drawn_; }
  [[nodiscard]] WGPUBuffer tiles() const { return tiles_.get(); }

  /// Which rows of which view a kernel draws.
  struct Band {
    SceneView view;
    bool show_holes;
    int first_row;
    const RenderTarget& output;
  };
  /// Runs kernels that follow sample.wgsl. Their own bindings are numbered from 9.
  [[nodiscard]] Result<> run(const Shader& shader, const Band& band, std::initializer_list<Binding> more,
                             std::initializer_list<Dispatch> dispatches) const;

 private:
  std::shared_ptr<Device> device_;
  Size size_;
  int layer_count_ = 0;
  bool wraps_ = false;
  TargetFormat drawn_;
  InverseDepthRange depth_;
  Surface colours_;
  Surface nearnesses_;
  Buffer tiles_;
  Sampler linear_sampler_;
  Sampler point_sampler_;
};

}  // namespace oriel::gpu
