#include "render/gpu/scene_bindings.hpp"

#include <algorithm>
#include <glm/mat3x4.hpp>
#include <utility>

namespace oriel::gpu {
namespace {

/// `Frame` of sample.wgsl.
struct alignas(16) FrameUniforms {
  glm::mat3x4 origin_from_pixel;
  vec2 slope_offset;
  float slope_gain;
  float focus;
  Size size;
  int first_row;
  int top_slice;
  vec2 last_texel;
  vec2 texel_size;
  Size tile_grid;
  int layer_count;
  int show_holes;
  int nearness_as_alpha;
};
static_assert(sizeof(FrameUniforms) == 128);

/// Only a picture that wraps is ever read past its sides.
Sampler create_sampler(const Device& device, WGPUFilterMode filter) {
  const WGPUSamplerDescriptor descriptor{.addressModeU = WGPUAddressMode_Repeat,
                                         .addressModeV = WGPUAddressMode_ClampToEdge,
                                         .addressModeW = WGPUAddressMode_ClampToEdge,
                                         .magFilter = filter,
                                         .minFilter = filter,
                                         .mipmapFilter = WGPUMipmapFilterMode_Nearest,
                                         .maxAnisotropy = 1};
  return Sampler(wgpuDeviceCreateSampler(device.get(), &descriptor));
}

}  // namespace

SceneBindings::SceneBindings(const Device& device)
    : device_(&device),
      linear_sampler_(create_sampler(device, WGPUFilterMode_Linear)),
      point_sampler_(create_sampler(device, WGPUFilterMode_Nearest)),
      frame_(device.create_buffer(sizeof(FrameUniforms), WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst)) {
}

std::vector<WGPUBindGroupLayoutEntry> SceneBindings::layout() {
  return {
      {.buffer = {.type = WGPUBufferBindingType_Uniform}},
      {.texture = {.sampleType = WGPUTextureSampleType_Float,
                   .viewDimension = WGPUTextureViewDimension_2DArray}},
      {.texture = {.sampleType = WGPUTextureSampleType_Uint,
                   .viewDimension = WGPUTextureViewDimension_2DArray}},
      {.sampler = {.type = WGPUSamplerBindingType_Filtering}},
      {.sampler = {.type = WGPUSamplerBindingType_NonFiltering}},
      {.buffer = {.type = WGPUBufferBindingType_Storage}},
  };
}

BindGroup SceneBindings::bind(WGPUBindGroupLayout layout, std::initializer_list<WGPUBuffer> more) const {
  std::vector<WGPUBindGroupEntry> entries{{.buffer = frame_.get(), .size = WGPU_WHOLE_SIZE},
                                          {.textureView = colours_.view.get()},
                                          {.textureView = nearnesses_.view.get()},
                                          {.sampler = linear_sampler_.get()},
                                          {.sampler = point_sampler_.get()},
                                          {.buffer = pixels_.get(), .size = WGPU_WHOLE_SIZE}};
  for (WGPUBuffer buffer : more) entries.push_back({.buffer = buffer, .size = WGPU_WHOLE_SIZE});
  for (std::uint32_t i = 0; i < entries.size(); ++i) entries[i].binding = i;
  const WGPUBindGroupDescriptor descriptor{
      .layout = layout, .entryCount = entries.size(), .entries = entries.data()};
  return BindGroup(wgpuDeviceCreateBindGroup(device_->get(), &descriptor));
}

/// The layers lie one below another in memory.
template <class Texel>
void SceneBindings::upload(const Image<Texel>& from, int border, WGPUTextureFormat format, Layers& to) const {
  const WGPUExtent3D extent{.width = static_cast<std::uint32_t>(size_.width),
                            .height = static_cast<std::uint32_t>(size_.height),
                            .depthOrArrayLayers = static_cast<std::uint32_t>(layer_count_)};
  if (!to.texture) {
    const WGPUTextureDescriptor descriptor{
        .usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst,
        .dimension = WGPUTextureDimension_2D,
        .size = extent,
        .format = format,
        .mipLevelCount = 1,
        .sampleCount = 1};
    to.texture.reset(wgpuDeviceCreateTexture(device_->get(), &descriptor));
    const WGPUTextureViewDescriptor view{.format = format,
                                         .dimension = WGPUTextureViewDimension_2DArray,
                                         .mipLevelCount = 1,
                                         .arrayLayerCount = extent.depthOrArrayLayers,
                                         .aspect = WGPUTextureAspect_All};
    to.view.reset(wgpuTextureCreateView(to.texture.get(), &view));
  }
  const WGPUTexelCopyTextureInfo texture{.texture = to.texture.get(), .aspect = WGPUTextureAspect_All};
  const WGPUTexelCopyBufferLayout rows{
      .offset = border * sizeof(Texel),
      .bytesPerRow = static_cast<std::uint32_t>(from.width() * sizeof(Texel)),
      .rowsPerImage = extent.height};
  wgpuQueueWriteTexture(device_->queue(), &texture, from.row(0), from.pixels().size_bytes(), &rows, &extent);
}

Result<> SceneBindings::load(const LayeredImage& scene, int wrap_border) {
  const Size size{.width = scene.size.width - 2 * wrap_border, .height = scene.size.height};
  const std::uint32_t longest_px = device_->limits().maxTextureDimension2D;
  if (std::cmp_greater(std::max(size.width, size.height), longest_px))
    return fail(Errc::too_large,
                "the GPU ({}) takes pictures up to {} px long; use a smaller --size or --backend cpu",
                device_->adapter().name, longest_px);
  if (size != size_ || scene.layer_count() != layer_count_) {
    size_ = size;
    layer_count_ = scene.layer_count();
    colours_ = {};
    nearnesses_ = {};
    band_ = {};
  }
  wraps_ = wrap_border > 0;
  upload(scene.colour, wrap_border, WGPUTextureFormat_RGBA8Unorm, colours_);
  upload(scene.nearness, wrap_border, WGPUTextureFormat_R16Uint, nearnesses_);
  return device_->status();
}

bool SceneBindings::aim(const SceneView& view, Rect band, bool show_holes) {
  const bool resized = std::exchange(band_, band.size()) != band.size();
  if (resized)
    pixels_ = device_->create_buffer(band_.area() * sizeof(Rgba8),
                                     WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc);
  const vec2 extent = extent_of(size_);
  const FrameUniforms uniforms{.origin_from_pixel = glm::mat3x4(view.rays.origin_from_pixel),
                               .slope_offset = view.rays.slope_offset,
                               .slope_gain = view.rays.slope_gain,
                               .focus = view.focus,
                               .size = band_,
                               .first_row = band.y,
                               .top_slice = view.top_slice,
                               .last_texel = extent * vec2(wraps_ ? 4 : 1, 1) - float{1 + guard_px},
                               .texel_size = 1.0f / extent,
                               .tile_grid = tile_grid(size_),
                               .layer_count = layer_count_,
                               .show_holes = show_holes ? 1 : 0,
                               .nearness_as_alpha = view.nearness_as_alpha ? 1 : 0};
  wgpuQueueWriteBuffer(device_->queue(), frame_.get(), 0, &uniforms, sizeof uniforms);
  return resized;
}

Result<> SceneBindings::draw(ImageView<Rgba8> frame, std::size_t band_bytes,
                             const std::function<void(Rect)>& aim_at,
                             const std::function<void(WGPUComputePassEncoder)>& encode) {
  const std::size_t tile_row_bytes = sizeof(Rgba8) * tile_px * frame.width();
  const int rows = tile_px * std::max(1, static_cast<int>(band_bytes / tile_row_bytes));
  for (int y = 0; y < frame.height(); y += rows) {
    const Rect band{.x = 0, .y = y, .width = frame.width(), .height = std::min(rows, frame.height() - y)};
    aim_at(band);
    const std::size_t bytes = band_.area() * sizeof(Rgba8);
    if (!readback_ || wgpuBufferGetSize(readback_.get()) < bytes)
      readback_ = device_->create_buffer(bytes, WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst);
    ORIEL_CHECK(device_->submit([&](WGPUCommandEncoder encoder) {
      const ComputePass compute(wgpuCommandEncoderBeginComputePass(encoder, nullptr));
      encode(compute.get());
      wgpuComputePassEncoderEnd(compute.get());
      wgpuCommandEncoderCopyBufferToBuffer(encoder, pixels_.get(), 0, readback_.get(), 0, bytes);
    }));
    ORIEL_CHECK(device_->read_picture(readback_.get(), frame.crop(band)));
  }
  return {};
}

}  // namespace oriel::gpu
