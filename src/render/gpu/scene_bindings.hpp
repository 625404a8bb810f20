#pragma once

#include <functional>
#include <vector>

#include "render/gpu/device.hpp"
#include "render/sample/sample.hpp"

namespace oriel::gpu {

/// What sample.wgsl binds: a scene, a view of it, and a band of a frame. The device must outlive it.
class SceneBindings {
 public:
  explicit SceneBindings(const Device& device);

  /// Its entries come first in a kernel's layout and bind group.
  [[nodiscard]] static std::vector<WGPUBindGroupLayoutEntry> layout();
  /// Requires a scene and an aim.
  [[nodiscard]] BindGroup bind(WGPUBindGroupLayout layout, std::initializer_list<WGPUBuffer> more) const;

  /// Fails with Errc::too_large past the device's limits. A `wrap_border` of that many columns is left out on
  /// each side. The picture then repeats sideways, and is read from one width to the right.
  [[nodiscard]] Result<> load(const LayeredImage& scene, int wrap_border = 0);

  /// `band` is whole rows of the frame. Returns whether an earlier `bind` is out of date.
  bool aim(const SceneView& view, Rect band, bool show_holes);

  [[nodiscard]] Size texels() const { return size_; }
  [[nodiscard]] Size band() const { return band_; }
  [[nodiscard]] WGPUBuffer pixels() const { return pixels_.get(); }

  /// Calls `aim_at` and `encode` for each band of at most `band_bytes`, and fetches what they draw.
  [[nodiscard]] Result<> draw(ImageView<Rgba8> frame, std::size_t band_bytes,
                              const std::function<void(Rect band)>& aim_at,
                              const std::function<void(WGPUComputePassEncoder)>& encode);

 private:
  struct Layers {
    Texture texture;
    TextureView view;
  };
  template <class Texel>
  void upload(const Image<Texel>& from, int border, WGPUTextureFormat format, Layers& to) const;

  const Device* device_;
  Size size_;
  int layer_count_ = 0;
  bool wraps_ = false;
  Size band_;
  Layers colours_;
  Layers nearnesses_;
  Sampler linear_sampler_;
  Sampler point_sampler_;
  Buffer frame_;
  Buffer pixels_;
  Buffer readback_;
};

}  // namespace oriel::gpu
