#include "render/raster/targets.hpp"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

namespace oriel::raster {

mat4 tile_from_frame(Rect tile, Size frame) {
  const vec2 size(tile.width, tile.height);
  const vec2 whole(frame.width, frame.height);
  const vec2 shift = (whole - 2.f * vec2(tile.x, tile.y) - size) / size;
  return glm::scale(glm::translate(mat4(1), vec3(shift.x, -shift.y, 0)), vec3(whole / size, 1));
}

WGPURenderPassColorAttachment colour_attachment(WGPUTextureView view, vec3 clear) {
  return {.view = view,
          .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
          .loadOp = WGPULoadOp_Clear,
          .storeOp = WGPUStoreOp_Store,
          .clearValue = {clear.r, clear.g, clear.b, 1}};
}

WGPURenderPassDepthStencilAttachment depth_attachment(const Surface& surface, WGPUStoreOp store) {
  return {.view = surface.view.get(),
          .depthLoadOp = WGPULoadOp_Clear,
          .depthStoreOp = store,
          .depthClearValue = 0};
}

Targets create_targets(const gpu::Device& device, Size size, WGPUTextureFormat format, int samples) {
  constexpr WGPUTextureUsage drawn_to = WGPUTextureUsage_RenderAttachment;
  Targets targets{
      .size = size,
      .samples = samples > 1 ? create_surface(device, size, format, drawn_to, 1, samples) : Surface{},
      .depth = create_surface(device, size, depth_format, drawn_to, 1, samples),
      .pixels = create_surface(device, size, format, drawn_to | WGPUTextureUsage_CopySrc)};
  targets.readback = device.create_buffer(targets.bytes(), WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst);
  return targets;
}

Size tile_size(Size frame, int tile_side_px) {
  const auto tile_side = [&](int side) { return (side - 1) / ((side - 1) / tile_side_px + 1) + 1; };
  return {.width = tile_side(frame.width), .height = tile_side(frame.height)};
}

Result<> draw_tiles(const gpu::Device& device, const Targets& targets, ImageView<Rgba8> frame,
                    const std::function<void(WGPUCommandEncoder, Rect tile)>& encode) {
  const Size size = targets.size;
  const WGPUExtent3D extent = texture_extent(size);
  const WGPUTexelCopyTextureInfo from{.texture = targets.pixels.texture.get(),
                                      .aspect = WGPUTextureAspect_All};
  const WGPUTexelCopyBufferInfo to{
      .layout = {.bytesPerRow = static_cast<std::uint32_t>(targets.stride_px() * 4),
                 .rowsPerImage = extent.height},
      .buffer = targets.readback.get()};
  for (int top = 0; top < frame.height(); top += size.height) {
    for (int left = 0; left < frame.width(); left += size.width) {
      ORIEL_CHECK(device.submit([&](WGPUCommandEncoder encoder) {
        encode(encoder, {left, top, size.width, size.height});
        wgpuCommandEncoderCopyTextureToBuffer(encoder, &from, &to, &extent);
      }));
      ORIEL_CHECK(device.read(targets.readback.get(), targets.bytes(), [&](const void* bytes) {
        const ImageView pixels(static_cast<const Rgba8*>(bytes), size, targets.stride_px());
        for (int y = 0; y < std::min(size.height, frame.height() - top); ++y)
          std::copy_n(pixels.row(y), std::min(size.width, frame.width() - left), &frame(left, top + y));
      }));
    }
  }
  return {};
}

}  // namespace oriel::raster
