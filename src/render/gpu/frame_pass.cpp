#include "render/gpu/frame_pass.hpp"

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

static_assert(sizeof(TileBounds) == 32);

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
    case Method::splat:  // It has a pass of its own.
      break;
  }
  std::unreachable();
}

BindGroupLayout create_layout(const Device& device) {
  std::vector<WGPUBindGroupLayoutEntry> entries = SceneBindings::layout();
  entries.push_back({.buffer = {.type = WGPUBufferBindingType_ReadOnlyStorage}});
  entries.push_back({.buffer = {.type = WGPUBufferBindingType_Storage}});
  return compute_layout(device, entries);
}

}  // namespace

Result<FramePass> FramePass::create(const Device& device, const LayeredImage& scene,
                                    const RenderOptions& options) {
  FramePass pass(device, options);
  ORIEL_CHECK(pass.scene_.load(scene));

  pass.layout_ = create_layout(device);
  const ShaderModule shader = compile_wgsl(device, shader_source());
  pass.draw_ = compute_pipeline(device, pass.layout_.get(), shader.get(), entry_point(options.method));
  if (options.method == Method::layers)
    pass.plan_ = compute_pipeline(device, pass.layout_.get(), shader.get(), "plan_tiles");

  const std::span<const TileBounds> tiles = scene.tiles.pixels();
  pass.tiles_ = device.create_buffer(tiles.size_bytes(), WGPUBufferUsage_Storage | WGPUBufferUsage_CopyDst);
  wgpuQueueWriteBuffer(device.queue(), pass.tiles_.get(), 0, tiles.data(), tiles.size_bytes());
  ORIEL_CHECK(device.status());
  return pass;
}

void FramePass::aim(const SceneView& view, Rect band) {
  if (!scene_.aim(view, band, options_.show_holes)) return;
  plans_ = device_->create_buffer(tile_grid(band.size()).area() * plan_bytes, WGPUBufferUsage_Storage);
  bindings_ = scene_.bind(layout_.get(), {tiles_.get(), plans_.get()});
}

Result<> FramePass::draw(const SceneView& view, ImageView<Rgba8> frame, std::size_t band_bytes) {
  return scene_.draw(
      frame, band_bytes, [&](Rect band) { aim(view, band); },
      [&](WGPUComputePassEncoder pass) { encode(pass); });
}

void FramePass::encode(WGPUComputePassEncoder pass) const {
  wgpuComputePassEncoderSetBindGroup(pass, 0, bindings_.get(), 0, nullptr);
  if (plan_) dispatch(pass, plan_.get(), tile_grid(scene_.band()), plan_group);
  dispatch(pass, draw_.get(), scene_.band(), pixel_group);
}

}  // namespace oriel::gpu
