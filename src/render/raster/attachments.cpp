#include "render/raster/attachments.hpp"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

#include "core/formatted.hpp"
#include "render/gpu/kernel.hpp"

namespace oriel::raster {

mat4 tile_from_frame(Rect tile, Size frame) {
  const vec2 size(tile.width, tile.height);
  const vec2 whole(frame.width, frame.height);
  const vec2 shift = (whole - 2.f * vec2(tile.x, tile.y) - size) / size;
  return glm::scale(glm::translate(mat4(1), vec3(shift.x, -shift.y, 0)), vec3(whole / size, 1));
}

WGPURenderPassColorAttachment colour_attachment(WGPUTextureView view, vec4 clear) {
  return {.view = view,
          .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
          .loadOp = WGPULoadOp_Clear,
          .storeOp = WGPUStoreOp_Store,
          .clearValue = {clear.r, clear.g, clear.b, clear.a}};
}

WGPURenderPassDepthStencilAttachment depth_attachment(const Surface& surface, WGPUStoreOp store) {
  return {.view = surface.view.get(),
          .depthLoadOp = WGPULoadOp_Clear,
          .depthStoreOp = store,
          .depthClearValue = 0};
}

Attachments create_attachments(const gpu::Device& device, Size size, WGPUTextureFormat format, int samples) {
  constexpr WGPUTextureUsage drawn_to = WGPUTextureUsage_RenderAttachment;
  constexpr WGPUTextureUsage read_too = drawn_to | WGPUTextureUsage_TextureBinding;
  return {.size = size,
          .samples =
              samples > 1 ? create_surface(device, size, format, drawn_to, {.samples = samples}) : Surface{},
          .depth = create_surface(device, size, depth_format, read_too, {.samples = samples}),
          .pixels = create_surface(device, size, format, read_too | WGPUTextureUsage_CopySrc)};
}

Size tile_size(Size frame, int tile_side_px) {
  const auto tile_side = [&](int side) { return (side - 1) / ((side - 1) / tile_side_px + 1) + 1; };
  return {.width = tile_side(frame.width), .height = tile_side(frame.height)};
}

Result<> copy_colour(const Surface& surface, const RenderTarget& part) {
  const WGPUExtent3D extent = gpu::texture_extent(part.size());
  const WGPUTexelCopyTextureInfo from{.texture = surface.texture.get(), .aspect = WGPUTextureAspect_All};
  const WGPUTexelCopyBufferInfo to{
      .layout = {.offset = static_cast<std::uint64_t>(part.colour_plane().start),
                 .bytesPerRow = static_cast<std::uint32_t>(part.colour_plane().stride),
                 .rowsPerImage = extent.height},
      .buffer = gpu::buffer_of(part)};
  return part.device()->record([&](WGPUCommandEncoder encoder) {
    wgpuCommandEncoderCopyTextureToBuffer(encoder, &from, &to, &extent);
  });
}

Result<> copy_depth(const Surface& surface, float gain, const RenderTarget& part) {
  const std::uint32_t samples = wgpuTextureGetSampleCount(surface.texture.get());
  const auto source = [&] {
    return formatted("const samples = {}i;\nalias Depths = texture_{}2d<f32>;\n", samples,
                     samples > 1 ? "multisampled_" : "") +
#include "depth_shader.inc"
        ;
  };
  const vec4 gains(gain);
  const gpu::Binding depths{.kind = {.texture = {.sampleType = WGPUTextureSampleType_UnfilterableFloat,
                                                 .viewDimension = WGPUTextureViewDimension_2D,
                                                 .multisampled = samples > 1 ? 1U : 0U}},
                            .resource = {.textureView = surface.view.get()}};
  return gpu::run({formatted("depth {}", samples), source},
                  {.output = part, .more = {gpu::uniforms(gains), depths}}, {{"resolve_depth", part.size()}});
}

}  // namespace oriel::raster
