#pragma once

#include <functional>

#include "render/raster/pipelines.hpp"

// What a frame is drawn into, a tile at a time, and read back from.

namespace oriel::raster {

struct Targets {
  Size size;
  Surface samples;  ///< Only with anti-aliasing.
  Surface depth;
  Surface pixels;
  gpu::Buffer readback;

  /// WebGPU copies rows to multiples of 256 bytes.
  [[nodiscard]] int stride_px() const { return (size.width + 63) / 64 * 64; }
  [[nodiscard]] std::size_t bytes() const { return sizeof(Rgba8) * stride_px() * size.height; }
};

[[nodiscard]] Targets create_targets(const gpu::Device& device, Size size, WGPUTextureFormat format,
                                     int samples);

/// The size of the fewest equal tiles, at most `tile_side_px` a side, that cover a frame.
[[nodiscard]] Size tile_size(Size frame, int tile_side_px);

/// `encode` draws the given part of the frame into `targets.pixels`. It is submitted before the next call.
[[nodiscard]] Result<> draw_tiles(const gpu::Device& device, const Targets& targets, ImageView<Rgba8> frame,
                                  const std::function<void(WGPUCommandEncoder, Rect tile)>& encode);

/// Stretches the part of clip space that `tile` covers over all of it.
[[nodiscard]] mat4 tile_from_frame(Rect tile, Size frame);

[[nodiscard]] WGPURenderPassColorAttachment colour_attachment(WGPUTextureView view, vec3 clear = vec3(0));
[[nodiscard]] WGPURenderPassDepthStencilAttachment depth_attachment(const Surface& surface,
                                                                    WGPUStoreOp store);

}  // namespace oriel::raster
