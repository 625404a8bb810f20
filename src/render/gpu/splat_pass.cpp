#include "render/gpu/splat_pass.hpp"

#include <utility>

#include "render/gpu/kernel.hpp"
#include "render/splat/flat_scene.hpp"
#include "render/warp/warp.hpp"

namespace oriel::gpu {
namespace {

/// A warp is then a block of 8x4, and so an outline sends few warps the long way.
constexpr Size splat_group{.width = 8, .height = 16};
constexpr Size clear_group{.width = 64, .height = 4};

/// `Splat` of splat.wgsl.
struct alignas(16) SplatUniforms {
  vec3 eye;
  float farthest;
  vec3 stereo;
  float unit;
  vec2 texel_at_zero;
  vec2 texels_per_rad;
  vec2 first_angles;
  vec2 rad_per_texel;
  vec2 pixel_angles;
  vec2 rad_per_pixel;
  Size cells;
  glm::ivec2 first_texel;
  Size texel_count;
  float top;
  int halvings;
  int equirect;
};
static_assert(sizeof(SplatUniforms) == 128);

}  // namespace

SplatPass::SplatPass(const Device& device, const RenderOptions& options)
    : device_(&device),
      options_(options),
      scene_(device),
      uniforms_(
          device.create_buffer(sizeof(SplatUniforms), WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst)),
      spare_(device.create_buffer(sizeof(std::uint32_t), WGPUBufferUsage_Storage)) {
  std::vector<WGPUBindGroupLayoutEntry> entries = SceneBindings::layout();
  for (const WGPUBufferBindingType type :
       {WGPUBufferBindingType_Uniform, WGPUBufferBindingType_Storage, WGPUBufferBindingType_ReadOnlyStorage})
    entries.push_back({.buffer = {.type = type}});
  layout_ = compute_layout(device, entries);
}

void SplatPass::compile(bool sphere) {
  const std::string source = wgsl_constants({{"apart_px", apart_px},
                                             {"cubic_sharpening", cubic_sharpening},
                                             {"fill_inset_px", fill_inset_px},
                                             {"fill_mirror", fill_mirror},
                                             {"first_reach", first_reach},
                                             {"guard_px", guard_px},
                                             {"landing_px", landing_px},
                                             {"least_weight", Rays::least_weight},
                                             {"max_nearness", max_nearness},
                                             {"search_taps", search_taps},
                                             {"search_tolerance", search_tolerance},
                                             {"second_reach", second_reach},
                                             {"slice_nearness", slice_nearness}},
                                            {{"by_search", options_.method == Method::search},
                                             {"by_splat", options_.method == Method::splat},
                                             {"clear_height", clear_group.height},
                                             {"clear_width", clear_group.width},
                                             {"group_height", splat_group.height},
                                             {"group_width", splat_group.width},
                                             {"of_sphere", sphere}}) +
#include "splat_shaders.inc"
      ;
  const ShaderModule shader = compile_wgsl(*device_, source);
  gather_ = compute_pipeline(*device_, layout_.get(), shader.get(), "gather");
  if (options_.method != Method::splat) return;
  clear_ = compute_pipeline(*device_, layout_.get(), shader.get(), "clear");
  scatter_ = compute_pipeline(*device_, layout_.get(), shader.get(), "scatter");
}

Result<> SplatPass::load(const LayeredImage& scene, bool wraps) {
  // Without its border, the widest panorama just fits the usual limit on textures.
  wraps_ = wraps;
  return scene_.load(scene, wraps ? flat_border_px : 0);
}

void SplatPass::aim(const SplatView& view, Rect band) {
  if (std::exchange(for_sphere_, view.sphere) != view.sphere) compile(view.sphere);
  const bool moved = scene_.aim({.rays = view.rays, .focus = view.focus}, band, options_.show_holes);
  cells_ = view.cells;
  const std::uint64_t bytes = cells_.area() * sizeof(std::uint32_t);
  const bool grown = !z_buffer_ || wgpuBufferGetSize(z_buffer_.get()) < bytes;
  if (grown) z_buffer_ = device_->create_buffer(bytes, WGPUBufferUsage_Storage);
  if (moved || grown) {
    writing_ = scene_.bind(layout_.get(), {uniforms_.get(), z_buffer_.get(), spare_.get()});
    reading_ = scene_.bind(layout_.get(), {uniforms_.get(), spare_.get(), z_buffer_.get()});
  }

  const int border = view.sphere ? flat_border_px : 0;
  const glm::ivec2 first(wraps_ ? 0 : border, border);
  const Size texels = scene_.texels();
  scatters_ = options_.method == Method::splat && band.y == 0;
  scattered_ = {.width = texels.width - 2 * first.x, .height = texels.height - 2 * first.y};
  SplatUniforms uniforms{.eye = view.eye_m,
                         .farthest = view.farthest,
                         .stereo = view.stereo_m,
                         .unit = view.unit,
                         .cells = cells_,
                         .first_texel = first,
                         .texel_count = scattered_,
                         .top = view.top,
                         .halvings = view.halvings,
                         .equirect = view.equirect ? 1 : 0};
  if (view.sphere) {
    uniforms.texel_at_zero = view.texels.pixel_at({0, 0}) + vec2(wraps_ ? texels.width - border : 0, 0);
    uniforms.texels_per_rad = view.texels.px_per_rad;
    uniforms.first_angles = view.texels.angles_at(vec2(border, border));
    uniforms.rad_per_texel = 1.0f / view.texels.px_per_rad;
    uniforms.pixel_angles = view.pixels.angles_at({0, 0});
    uniforms.rad_per_pixel = 1.0f / view.pixels.px_per_rad;
  }
  wgpuQueueWriteBuffer(device_->queue(), uniforms_.get(), 0, &uniforms, sizeof uniforms);
}

void SplatPass::encode(WGPUComputePassEncoder pass) const {
  if (scatters_) {
    wgpuComputePassEncoderSetBindGroup(pass, 0, writing_.get(), 0, nullptr);
    dispatch(pass, clear_.get(), cells_, clear_group);
    dispatch(pass, scatter_.get(), scattered_, splat_group);
  }
  wgpuComputePassEncoderSetBindGroup(pass, 0, reading_.get(), 0, nullptr);
  dispatch(pass, gather_.get(), scene_.band(), splat_group);
}

Result<> SplatPass::draw(const SplatView& view, ImageView<Rgba8> frame, std::size_t band_bytes) {
  return scene_.draw(
      frame, band_bytes, [&](Rect band) { aim(view, band); },
      [&](WGPUComputePassEncoder pass) { encode(pass); });
}

}  // namespace oriel::gpu
