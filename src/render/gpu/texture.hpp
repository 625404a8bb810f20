#pragma once

#include <wgpu.h>

#include <algorithm>

#include "oriel/image.hpp"
#include "render/gpu/device.hpp"

namespace oriel::gpu {

/// A two-dimensional texture with a view of all of it.
struct Surface {
  Texture texture;
  TextureView view;
};

struct SurfaceLevels {
  int layers = 0;  ///< Any but 0 makes it an array.
  int mipmaps = 1;
  int samples = 1;
};

/// For pixels of 8 bits or, if they are `deep`, of 16. Those are not in WebGPU itself.
[[nodiscard]] inline Result<WGPUTextureFormat> colour_format(const Device& device, bool deep) {
  if (!deep) return WGPUTextureFormat_RGBA8Unorm;
  if (!device.has_deep_textures())
    return fail(Errc::unavailable, "the GPU ({}) has no textures of 16 bits; use --backend cpu",
                device.adapter().name);
  return static_cast<WGPUTextureFormat>(WGPUNativeTextureFormat_Rgba16Unorm);
}

[[nodiscard]] inline WGPUExtent3D texture_extent(Size size, int layers = 1) {
  return {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height),
          static_cast<std::uint32_t>(layers)};
}

[[nodiscard]] inline Surface create_surface(const Device& device, Size size, WGPUTextureFormat format,
                                            WGPUTextureUsage usage, SurfaceLevels levels = {}) {
  const WGPUTextureDescriptor descriptor{.usage = usage,
                                         .dimension = WGPUTextureDimension_2D,
                                         .size = texture_extent(size, std::max(levels.layers, 1)),
                                         .format = format,
                                         .mipLevelCount = static_cast<std::uint32_t>(levels.mipmaps),
                                         .sampleCount = static_cast<std::uint32_t>(levels.samples)};
  const WGPUTextureViewDescriptor all{
      .dimension = levels.layers > 0 ? WGPUTextureViewDimension_2DArray : WGPUTextureViewDimension_2D,
      .mipLevelCount = descriptor.mipLevelCount,
      .arrayLayerCount = descriptor.size.depthOrArrayLayers};
  Surface surface{.texture = Texture(wgpuDeviceCreateTexture(device.get(), &descriptor))};
  surface.view.reset(wgpuTextureCreateView(surface.texture.get(), &all));
  return surface;
}

/// Fills one mipmap from `texels`, in which the layers lie one below another.
template <class Texel>
void write_surface(const Device& device, const Surface& surface, ImageView<const Texel> texels,
                   int mipmap = 0) {
  const auto layers = static_cast<int>(wgpuTextureGetDepthOrArrayLayers(surface.texture.get()));
  const WGPUExtent3D extent = texture_extent({texels.width(), texels.height() / layers}, layers);
  const WGPUTexelCopyTextureInfo to{.texture = surface.texture.get(),
                                    .mipLevel = static_cast<std::uint32_t>(mipmap)};
  const WGPUTexelCopyBufferLayout rows{
      .bytesPerRow = static_cast<std::uint32_t>(texels.stride() * sizeof(Texel)),
      .rowsPerImage = extent.height};
  wgpuQueueWriteTexture(device.queue(), &to, texels.row(0),
                        ((texels.height() - 1) * texels.stride() + texels.width()) * sizeof(Texel), &rows,
                        &extent);
}

}  // namespace oriel::gpu
