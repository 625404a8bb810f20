#pragma once

#include "render/raster/pipelines.hpp"
#include "render/target.hpp"

// What a frame is drawn into, a tile at a time, on its way to a RenderTarget.

namespace oriel::raster {

struct Attachments {
  Size size;
  Surface samples;  ///< Only with anti-aliasing.
  Surface depth;
  Surface pixels;
};

[[nodiscard]] Attachments create_attachments(const gpu::Device& device, Size size, WGPUTextureFormat format,
                                             int samples);

/// The size of the fewest equal tiles, at most `tile_side_px` a side, that cover a frame.
[[nodiscard]] Size tile_size(Size frame, int tile_side_px);

// Each takes as much of the surface as the part has room for. The part is on the GPU, and has the surface's
// precision.
[[nodiscard]] Result<> copy_colour(const Surface& surface, const RenderTarget& part);
/// The first channel times `gain`; of several samples, the nearest.
[[nodiscard]] Result<> copy_depth(const Surface& surface, float gain, const RenderTarget& part);

/// Stretches the part of clip space that `tile` covers over all of it.
[[nodiscard]] mat4 tile_from_frame(Rect tile, Size frame);

[[nodiscard]] WGPURenderPassColorAttachment colour_attachment(WGPUTextureView view,
                                                              vec4 clear = vec4(0, 0, 0, 1));
[[nodiscard]] WGPURenderPassDepthStencilAttachment depth_attachment(const Surface& surface,
                                                                    WGPUStoreOp store);

}  // namespace oriel::raster
