#include "render/gpu/frame_pass.hpp"

#include <algorithm>
#include <array>
#include <glm/mat3x4.hpp>
#include <string>
#include <utility>

#include "render/gpu/kernel.hpp"
#include "render/march/march.hpp"
#include "render/march/plan.hpp"
#include "render/warp/warp.hpp"

namespace oriel::gpu {
namespace {

constexpr Size pixel_group{.width = 16, .height = 8};
constexpr Size plan_group{.width = 16, .height = 4};
constexpr std::uint64_t plan_bytes = 32;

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
static_assert(sizeof(FrameUniforms) == 128 && sizeof(TileBounds) == 32);

/// The kernels, after the constants that they share with the C++.
std::string shader_source() {
  return wgsl_constants({{"cubic_sharpening", cubic_sharpening},
                         {"gentle_slope", gentle_slope},
                         {"guard_px", guard_px},
                         {"least_facing", least_facing},
                         {"least_step", least_step},
                         {"least_transmittance", least_transmittance},
                         {"least_weight", Rays::least_weight},
                         {"max_nearness", max_nearness},
                         {"refinement_steps", refinement_steps},
                         {"search_tolerance", search_tolerance},
                         {"slack_px", slack_px},
                         {"slice_nearness", slice_nearness}},
                        {{"backstop_halvings", backstop_halvings},
                         {"group_height", pixel_group.height},
                         {"group_width", pixel_group.width},
                         {"plan_group_height", plan_group.height},
                         {"plan_group_width", plan_group.width},
                         {"search_taps", search_taps},
                         {"tile_px", tile_px}}) +
#include "shaders.inc"
      ;
}

std::string_view entry_point(Method method) {
  switch (method) {
    case Method::layers:
      return "layers";
    case Method::shift:
      return "shift";
    case Method::search:
      return "search";
  }
  std::unreachable();
}

BindGroupLayout create_layout(const Device& device) {
  std::array<WGPUBindGroupLayoutEntry, 8> entries{{
      {.buffer = {.type = WGPUBufferBindingType_Uniform}},
      {.texture = {.sampleType = WGPUTextureSampleType_Float,
                   .viewDimension = WGPUTextureViewDimension_2DArray}},
      {.texture = {.sampleType = WGPUTextureSampleType_Uint,
                   .viewDimension = WGPUTextureViewDimension_2DArray}},
      {.sampler = {.type = WGPUSamplerBindingType_Filtering}},
      {.sampler = {.type = WGPUSamplerBindingType_NonFiltering}},
      {.buffer = {.type = WGPUBufferBindingType_Storage}},
      {.buffer = {.type = WGPUBufferBindingType_ReadOnlyStorage}},
      {.buffer = {.type = WGPUBufferBindingType_Storage}},
  }};
  return compute_layout(device, entries);
}

/// A texture array of layers that lie one below another in memory.
template <class Texel>
TextureView upload_layers(const Device& device, const Image<Texel>& layers, Size size,
                          WGPUTextureFormat format) {
  const WGPUExtent3D extent{.width = static_cast<std::uint32_t>(size.width),
                            .height = static_cast<std::uint32_t>(size.height),
                            .depthOrArrayLayers = static_cast<std::uint32_t>(layers.height() / size.height)};
  const WGPUTextureDescriptor descriptor{.usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst,
                                         .dimension = WGPUTextureDimension_2D,
                                         .size = extent,
                                         .format = format,
                                         .mipLevelCount = 1,
                                         .sampleCount = 1};
  const Texture texture(wgpuDeviceCreateTexture(device.get(), &descriptor));
  const WGPUTexelCopyTextureInfo to{.texture = texture.get(), .aspect = WGPUTextureAspect_All};
  const WGPUTexelCopyBufferLayout from{.bytesPerRow = extent.width * std::uint32_t{sizeof(Texel)},
                                       .rowsPerImage = extent.height};
  wgpuQueueWriteTexture(device.queue(), &to, layers.row(0), layers.pixels().size_bytes(), &from, &extent);
  const WGPUTextureViewDescriptor view{.format = format,
                                       .dimension = WGPUTextureViewDimension_2DArray,
                                       .mipLevelCount = 1,
                                       .arrayLayerCount = extent.depthOrArrayLayers,
                                       .aspect = WGPUTextureAspect_All};
  return TextureView(wgpuTextureCreateView(texture.get(), &view));
}

Sampler create_sampler(const Device& device, WGPUFilterMode filter) {
  const WGPUSamplerDescriptor descriptor{.addressModeU = WGPUAddressMode_ClampToEdge,
                                         .addressModeV = WGPUAddressMode_ClampToEdge,
                                         .addressModeW = WGPUAddressMode_ClampToEdge,
                                         .magFilter = filter,
                                         .minFilter = filter,
                                         .mipmapFilter = WGPUMipmapFilterMode_Nearest,
                                         .maxAnisotropy = 1};
  return Sampler(wgpuDeviceCreateSampler(device.get(), &descriptor));
}

}  // namespace

Result<FramePass> FramePass::create(const Device& device, const LayeredImage& scene,
                                    const RenderOptions& options) {
  const std::uint32_t longest_px = device.limits().maxTextureDimension2D;
  if (std::cmp_greater(std::max(scene.size.width, scene.size.height), longest_px))
    return fail(Errc::too_large,
                "the GPU ({}) takes pictures up to {} px long; use a smaller --size or --backend cpu",
                device.adapter().name, longest_px);

  FramePass pass;
  pass.device_ = &device;
  pass.options_ = options;
  pass.scene_size_ = scene.size;
  pass.layer_count_ = scene.layer_count();

  pass.layout_ = create_layout(device);
  const ShaderModule shader = compile_wgsl(device, shader_source());
  pass.draw_ = compute_pipeline(device, pass.layout_.get(), shader.get(), entry_point(options.method));
  if (options.method == Method::layers)
    pass.plan_ = compute_pipeline(device, pass.layout_.get(), shader.get(), "plan_tiles");

  pass.colours_ = upload_layers(device, scene.colour, scene.size, WGPUTextureFormat_RGBA8Unorm);
  pass.nearnesses_ = upload_layers(device, scene.nearness, scene.size, WGPUTextureFormat_R16Uint);
  pass.linear_sampler_ = create_sampler(device, WGPUFilterMode_Linear);
  pass.point_sampler_ = create_sampler(device, WGPUFilterMode_Nearest);
  pass.frame_ =
      device.create_buffer(sizeof(FrameUniforms), WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst);
  const std::span<const TileBounds> tiles = scene.tiles.pixels();
  pass.tiles_ = device.create_buffer(tiles.size_bytes(), WGPUBufferUsage_Storage | WGPUBufferUsage_CopyDst);
  wgpuQueueWriteBuffer(device.queue(), pass.tiles_.get(), 0, tiles.data(), tiles.size_bytes());
  ORIEL_CHECK(device.status());
  return pass;
}

void FramePass::bind_outputs() {
  pixels_ =
      device_->create_buffer(band_.area() * sizeof(Rgba8), WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc);
  plans_ = device_->create_buffer(tile_grid(band_).area() * plan_bytes, WGPUBufferUsage_Storage);
  const std::array<WGPUBindGroupEntry, 8> entries{{
      {.binding = 0, .buffer = frame_.get(), .size = WGPU_WHOLE_SIZE},
      {.binding = 1, .textureView = colours_.get()},
      {.binding = 2, .textureView = nearnesses_.get()},
      {.binding = 3, .sampler = linear_sampler_.get()},
      {.binding = 4, .sampler = point_sampler_.get()},
      {.binding = 5, .buffer = pixels_.get(), .size = WGPU_WHOLE_SIZE},
      {.binding = 6, .buffer = tiles_.get(), .size = WGPU_WHOLE_SIZE},
      {.binding = 7, .buffer = plans_.get(), .size = WGPU_WHOLE_SIZE},
  }};
  const WGPUBindGroupDescriptor descriptor{
      .layout = layout_.get(), .entryCount = entries.size(), .entries = entries.data()};
  bindings_.reset(wgpuDeviceCreateBindGroup(device_->get(), &descriptor));
}

void FramePass::aim(const SceneView& view, Rect band) {
  if (std::exchange(band_, band.size()) != band.size()) bind_outputs();
  const vec2 extent(scene_size_.width, scene_size_.height);
  const FrameUniforms uniforms{.origin_from_pixel = glm::mat3x4(view.rays.origin_from_pixel),
                               .slope_offset = view.rays.slope_offset,
                               .slope_gain = view.rays.slope_gain,
                               .focus = view.focus,
                               .size = band_,
                               .first_row = band.y,
                               .top_slice = view.top_slice,
                               .last_texel = extent - float{1 + guard_px},
                               .texel_size = 1.0f / extent,
                               .tile_grid = tile_grid(scene_size_),
                               .layer_count = layer_count_,
                               .show_holes = options_.show_holes ? 1 : 0,
                               .nearness_as_alpha = view.nearness_as_alpha ? 1 : 0};
  wgpuQueueWriteBuffer(device_->queue(), frame_.get(), 0, &uniforms, sizeof uniforms);
}

void FramePass::encode(WGPUComputePassEncoder pass) const {
  wgpuComputePassEncoderSetBindGroup(pass, 0, bindings_.get(), 0, nullptr);
  if (plan_) dispatch(pass, plan_.get(), tile_grid(band_), plan_group);
  dispatch(pass, draw_.get(), band_, pixel_group);
}

}  // namespace oriel::gpu
