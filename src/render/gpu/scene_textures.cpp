#include "render/gpu/scene_textures.hpp"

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
  int first_row;
  int top_slice;
  vec2 last_texel;
  vec2 texel_size;
  Size tile_grid;
  int layer_count;
  int show_holes;
  float farthest;
  float depth_per_nearness;
  int deep;
  int see_through;
};
static_assert(sizeof(FrameUniforms) == 128);

/// Only a picture that wraps is ever read past its sides.
Sampler create_sampler(const Device& device, WGPUFilterMode filter) {
  const WGPUSamplerDescriptor descriptor{
      .addressModeU = WGPUAddressMode_Repeat, .magFilter = filter, .minFilter = filter, .maxAnisotropy = 1};
  return Sampler(wgpuDeviceCreateSampler(device.get(), &descriptor));
}

}  // namespace

SceneTextures::SceneTextures(std::shared_ptr<Device> device)
    : device_(std::move(device)),
      linear_sampler_(create_sampler(*device_, WGPUFilterMode_Linear)),
      point_sampler_(create_sampler(*device_, WGPUFilterMode_Nearest)) {}

Result<> SceneTextures::load(const LayeredImage& scene, int wrap_border) {
  const Size size{.width = scene.size.width - 2 * wrap_border, .height = scene.size.height};
  const std::uint32_t longest_px = device_->limits().maxTextureDimension2D;
  if (std::cmp_greater(std::max(size.width, size.height), longest_px))
    return fail(Errc::too_large,
                "the GPU ({}) takes pictures up to {} px long; use a smaller --size or --backend cpu",
                device_->adapter().name, longest_px);
  const TargetFormat before = std::exchange(drawn_, drawn_format(scene));
  ORIEL_TRY(const WGPUTextureFormat format, colour_format(*device_, !scene.deep.empty()));
  if (size != size_ || scene.layer_count() != layer_count_ || before.precision != drawn_.precision) {
    size_ = size;
    layer_count_ = scene.layer_count();
    constexpr WGPUTextureUsage usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst;
    colours_ = create_surface(*device_, size, format, usage, {.layers = layer_count_});
    nearnesses_ = create_surface(*device_, size, WGPUTextureFormat_R16Uint, usage, {.layers = layer_count_});
  }
  wraps_ = wrap_border > 0;
  depth_ = scene.depth;
  ORIEL_CHECK(device_->flush());
  const Rect kept{.x = wrap_border, .width = size.width, .height = scene.colour.height()};
  scene.deep.empty() ? write_surface(*device_, colours_, scene.colour.view().crop(kept))
                     : write_surface(*device_, colours_, scene.deep.view().crop(kept));
  write_surface(*device_, nearnesses_, scene.nearness.view().crop(kept));
  if (const std::span<const TileBounds> tiles = scene.tiles.pixels(); !tiles.empty()) {
    static_assert(sizeof(TileBounds) == 32);
    tiles_ = device_->create_buffer(tiles.size_bytes(), WGPUBufferUsage_Storage | WGPUBufferUsage_CopyDst);
    wgpuQueueWriteBuffer(device_->queue(), tiles_.get(), 0, tiles.data(), tiles.size_bytes());
  }
  return device_->status();
}

Result<> SceneTextures::run(const Shader& shader, const Band& band, std::initializer_list<Binding> more,
                            std::initializer_list<Dispatch> dispatches) const {
  const SceneView& view = band.view;
  const vec2 extent = extent_of(size_);
  const FrameUniforms frame{.origin_from_pixel = glm::mat3x4(view.rays.origin_from_pixel),
                            .slope_offset = view.rays.slope_offset,
                            .slope_gain = view.rays.slope_gain,
                            .focus = view.focus,
                            .first_row = band.first_row,
                            .top_slice = view.top_slice,
                            .last_texel = extent * vec2(wraps_ ? 4 : 1, 1) - float{1 + guard_px},
                            .texel_size = 1.0f / extent,
                            .tile_grid = tile_grid(size_),
                            .layer_count = layer_count_,
                            .show_holes = band.show_holes ? 1 : 0,
                            .farthest = depth_.farthest,
                            .depth_per_nearness = depth_.span() / max_nearness,
                            .deep = drawn_.precision == Precision::unorm16 ? 1 : 0,
                            .see_through = drawn_.alpha ? 1 : 0};
  const auto layers = [](const Surface& texture, WGPUTextureSampleType type) {
    return Binding{
        .kind = {.texture = {.sampleType = type, .viewDimension = WGPUTextureViewDimension_2DArray}},
        .resource = {.textureView = texture.view.get()}};
  };
  const auto sampler = [](const Sampler& filter, WGPUSamplerBindingType type) {
    return Binding{.kind = {.sampler = {.type = type}}, .resource = {.sampler = filter.get()}};
  };
  Bindings bindings{.output = band.output,
                    .more = {uniforms(frame), layers(colours_, WGPUTextureSampleType_Float),
                             layers(nearnesses_, WGPUTextureSampleType_Uint),
                             sampler(linear_sampler_, WGPUSamplerBindingType_Filtering),
                             sampler(point_sampler_, WGPUSamplerBindingType_NonFiltering)}};
  bindings.more.insert(bindings.more.end(), more);
  return gpu::run(shader, bindings, dispatches);
}

}  // namespace oriel::gpu
