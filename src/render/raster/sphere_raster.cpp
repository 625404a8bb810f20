#include "render/raster/sphere_raster.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/gtc/constants.hpp>
#include <glm/matrix.hpp>
#include <ranges>
#include <utility>

#include "render/raster/targets.hpp"

namespace oriel {
namespace raster {
namespace {

/// Mattes are made for blending the encoded levels.
constexpr WGPUTextureFormat sphere_format = WGPUTextureFormat_RGBA8Unorm;
constexpr std::array<Look, 6> cube_looks{{{0, 0}, {90, 0}, {180, 0}, {270, 0}, {0, 90}, {0, -90}}};
/// What the cubic filter reads past the edge of a cube's face.
constexpr int face_gutter_px = 2;

/// `Chart` of sphere.wgsl.
struct alignas(16) ChartUniforms {
  mat4 clip_from_view;
  glm::mat3x4 view_from_chart;
  vec3 eye;
  float stereo_offset;
  vec2 centre_px;
  vec2 px_per_rad;
  vec2 texel_size;
  float farthest;
  float depth_per_nearness;
  float layer_bias;
  float face_focal_px;
};

/// A patch with the cone of directions that holds it.
struct BoundedPatch {
  MeshPatch patch;
  vec3 axis;
  float radius_rad;
  float nearest;
};

/// A stack of pictures with the uniforms that go with it.
struct BoundStack {
  gpu::Texture texture;
  gpu::Buffer uniforms;
  gpu::BindGroup bindings;
};

struct LoadedChart {
  mat3 world_from_chart;
  ChartUniforms uniforms;
  BoundStack layers;
  gpu::Buffer vertices;
  gpu::Buffer indices;
  std::vector<BoundedPatch> patches;
};

/// One draw of all the triangles of one kind.
struct Coat {
  Cover cover;
  gpu::RenderPipeline pipeline;
  bool from_behind = false;
};

/// The x, y and w of clip space, from a direction in the view's axes.
mat4 frustum_of(vec2 half_tangents, vec2 shear) {
  return {vec4(1 / half_tangents.x, 0, 0, 0), vec4(0, 1 / half_tangents.y, 0, 0),
          vec4(shear / half_tangents, 0, -1), vec4(0)};
}

bool may_show(const BoundedPatch& bounds, const mat4& clip_from_world, float reach_m) {
  const float radius_rad = bounds.radius_rad + std::asin(std::min(1.0f, reach_m * bounds.nearest));
  if (radius_rad >= glm::half_pi<float>()) return true;
  const mat4 rows = glm::transpose(clip_from_world);
  return std::ranges::all_of(std::array{rows[0], -rows[0], rows[1], -rows[1]}, [&](vec4 side) {
    return glm::dot(glm::normalize(vec3(rows[3] + side)), bounds.axis) > -std::sin(radius_rad);
  });
}

class SphereRaster {
 public:
  SphereRaster(std::shared_ptr<gpu::Device> device, int tile_side_px)
      : device_(std::move(device)), tile_side_px_(tile_side_px) {
    constexpr WGPUShaderStage both = WGPUShaderStage_Vertex | WGPUShaderStage_Fragment;
    const std::array<WGPUBindGroupLayoutEntry, 3> entries{
        {{.binding = 0, .visibility = both, .buffer = {.type = WGPUBufferBindingType_Uniform}},
         {.binding = 1,
          .visibility = WGPUShaderStage_Fragment,
          .texture = {.sampleType = WGPUTextureSampleType_Float,
                      .viewDimension = WGPUTextureViewDimension_2DArray}},
         {.binding = 2,
          .visibility = WGPUShaderStage_Fragment,
          .sampler = {.type = WGPUSamplerBindingType_Filtering}}}};
    const WGPUBindGroupLayoutDescriptor layout{.entryCount = entries.size(), .entries = entries.data()};
    layout_.reset(wgpuDeviceCreateBindGroupLayout(device_->get(), &layout));
    const WGPUShaderSourceWGSL wgsl{.chain = {.sType = WGPUSType_ShaderSourceWGSL},
                                    .code = gpu::to_wgpu(
#include "sphere_shader.inc"
                                        )};
    const WGPUShaderModuleDescriptor shader{.nextInChain = &wgsl.chain};
    shader_.reset(wgpuDeviceCreateShaderModule(device_->get(), &shader));

    // What is opaque comes first, in any order, so that each outline then blends with what is behind it.
    coats_ = {{{.cover = Cover::solid, .pipeline = compile("place", "solid")},
               {.cover = Cover::soft, .pipeline = compile("place", "within_outline")},
               {.cover = Cover::backstop, .pipeline = compile("place_backstop", "backstop")},
               {.cover = Cover::soft, .pipeline = compile("place", "outline"), .from_behind = true}}};
  }

  [[nodiscard]] Result<> load(const Chart& chart, float depth_error) {
    const WGPULimits& limits = device_->limits();
    if (std::cmp_greater(std::max(chart.size.width, chart.size.height), limits.maxTextureDimension2D) ||
        std::span(chart.mesh.indices).size_bytes() > limits.maxBufferSize)
      return fail(Errc::too_large, "the panorama is too detailed for the GPU ({}); give a smaller --size",
                  device_->adapter().name);
    if (chart.mesh.indices.empty()) return {};
    const int layer_count = chart.colour.height() / chart.size.height;
    LoadedChart loaded{
        .world_from_chart = chart.world_from_chart,
        .uniforms = {.centre_px = chart.grid.centre_px,
                     .px_per_rad = chart.grid.px_per_rad,
                     .texel_size = 1.0f / extent_of(chart.size),
                     .farthest = chart.depth.farthest,
                     .depth_per_nearness = chart.depth.span() / max_nearness,
                     .layer_bias = 3 * depth_error},
        .layers = create_stack(chart.size, layer_count, WGPUTextureUsage_CopyDst),
        .vertices = upload(std::as_bytes(std::span(chart.mesh.vertices)), WGPUBufferUsage_Vertex),
        .indices = upload(std::as_bytes(std::span(chart.mesh.indices)), WGPUBufferUsage_Index)};
    const WGPUExtent3D extent = texture_extent(chart.size);
    const WGPUTexelCopyBufferLayout from{.bytesPerRow = 4 * extent.width, .rowsPerImage = extent.height};
    for (int layer = 0; layer < layer_count; ++layer) {
      const WGPUTexelCopyTextureInfo to{.texture = loaded.layers.texture.get(),
                                        .origin = {.z = static_cast<std::uint32_t>(layer)},
                                        .aspect = WGPUTextureAspect_All};
      wgpuQueueWriteTexture(device_->queue(), &to, chart.colour.row(layer * chart.size.height),
                            sizeof(Rgba8) * chart.size.area(), &from, &extent);
    }
    for (const MeshPatch& patch : chart.mesh.patches) {
      const vec2 half = extent_of(patch.area.size()) / 2.0f;
      loaded.patches.push_back({.patch = patch,
                                .axis = chart.direction_at(vec2(patch.area.x, patch.area.y) + half),
                                .radius_rad = glm::length(half / chart.grid.px_per_rad),
                                .nearest = chart.inverse_depth_of(patch.nearest)});
    }
    charts_.push_back(std::move(loaded));
    // Submitting lets the driver free its copy of the pixels.
    return device_->submit([](WGPUCommandEncoder) {});
  }

  [[nodiscard]] Result<> draw(SphereView view, ImageView<Rgba8> frame) {
    const Size size = tile_size(frame.size(), tile_side_px_);
    if (targets_.size != size) targets_ = create_targets(*device_, size, sphere_format, 1);
    if (view.projection == Projection::equirect) return draw_whole(view, frame);

    view.eye_m += world_from_view(view.look)[0] * std::exchange(view.eye_offset_m, 0);
    const mat4 frustum =
        frustum_of(extent_of(frame.size()) / 2.0f / focal_length_px(frame.width(), view.fov_deg), view.shear);
    return draw_tiles(*device_, targets_, frame, [&](WGPUCommandEncoder encoder, Rect tile) {
      encode_view(encoder, view, tile_from_frame(tile, frame.size()) * frustum, targets_.pixels.view.get(),
                  targets_.depth);
    });
  }

 private:
  [[nodiscard]] gpu::RenderPipeline compile(std::string_view vertex, std::string_view fragment) const {
    const bool meshed = vertex != "cover_frame";
    const bool blends = fragment == "outline";
    const bool fills = fragment == "backstop";
    WGPUBindGroupLayout group = layout_.get();
    const WGPUPipelineLayoutDescriptor groups{.bindGroupLayoutCount = 1, .bindGroupLayouts = &group};
    const gpu::PipelineLayout layout(wgpuDeviceCreatePipelineLayout(device_->get(), &groups));
    const WGPUVertexAttribute attribute{.format = WGPUVertexFormat_Uint16x4};
    const WGPUVertexBufferLayout buffer{.stepMode = WGPUVertexStepMode_Vertex,
                                        .arrayStride = sizeof(LayerVertex),
                                        .attributeCount = 1,
                                        .attributes = &attribute};
    const WGPUBlendState over{
        .color = {WGPUBlendOperation_Add, WGPUBlendFactor_SrcAlpha, WGPUBlendFactor_OneMinusSrcAlpha},
        .alpha = {WGPUBlendOperation_Add, WGPUBlendFactor_Zero, WGPUBlendFactor_One}};
    const WGPUColorTargetState target{
        .format = sphere_format, .blend = blends ? &over : nullptr, .writeMask = WGPUColorWriteMask_All};
    const WGPUFragmentState painting{
        .module = shader_.get(), .entryPoint = gpu::to_wgpu(fragment), .targetCount = 1, .targets = &target};
    const WGPUDepthStencilState depth{
        .format = depth_format,
        .depthWriteEnabled = blends || fills ? WGPUOptionalBool_False : WGPUOptionalBool_True,
        .depthCompare = fills ? WGPUCompareFunction_GreaterEqual : WGPUCompareFunction_Greater};
    const WGPURenderPipelineDescriptor descriptor{
        .layout = layout.get(),
        .vertex = {.module = shader_.get(),
                   .entryPoint = gpu::to_wgpu(vertex),
                   .bufferCount = meshed ? 1U : 0U,
                   .buffers = &buffer},
        .primitive = {.topology = WGPUPrimitiveTopology_TriangleList},
        .depthStencil = meshed ? &depth : nullptr,
        .multisample = {.count = 1, .mask = ~0U},
        .fragment = &painting};
    return gpu::RenderPipeline(wgpuDeviceCreateRenderPipeline(device_->get(), &descriptor));
  }

  [[nodiscard]] gpu::Buffer upload(std::span<const std::byte> bytes, WGPUBufferUsage usage) const {
    gpu::Buffer buffer = device_->create_buffer(bytes.size(), usage | WGPUBufferUsage_CopyDst);
    wgpuQueueWriteBuffer(device_->queue(), buffer.get(), 0, bytes.data(), bytes.size());
    return buffer;
  }

  [[nodiscard]] static gpu::TextureView view_of(const gpu::Texture& texture,
                                                WGPUTextureViewDimension dimension, int first, int count) {
    const WGPUTextureViewDescriptor descriptor{.format = sphere_format,
                                               .dimension = dimension,
                                               .mipLevelCount = 1,
                                               .baseArrayLayer = static_cast<std::uint32_t>(first),
                                               .arrayLayerCount = static_cast<std::uint32_t>(count),
                                               .aspect = WGPUTextureAspect_All};
    return gpu::TextureView(wgpuTextureCreateView(texture.get(), &descriptor));
  }

  [[nodiscard]] BoundStack create_stack(Size size, int count, WGPUTextureUsage usage) const {
    WGPUTextureDescriptor texture{.usage = usage | WGPUTextureUsage_TextureBinding,
                                  .dimension = WGPUTextureDimension_2D,
                                  .size = texture_extent(size),
                                  .format = sphere_format,
                                  .mipLevelCount = 1,
                                  .sampleCount = 1};
    texture.size.depthOrArrayLayers = count;
    BoundStack stack{.texture = gpu::Texture(wgpuDeviceCreateTexture(device_->get(), &texture)),
                     .uniforms = device_->create_buffer(sizeof(ChartUniforms),
                                                        WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst)};
    const gpu::TextureView view = view_of(stack.texture, WGPUTextureViewDimension_2DArray, 0, count);
    const WGPUSamplerDescriptor linear{
        .magFilter = WGPUFilterMode_Linear, .minFilter = WGPUFilterMode_Linear, .maxAnisotropy = 1};
    const gpu::Sampler sampler(wgpuDeviceCreateSampler(device_->get(), &linear));
    std::array<WGPUBindGroupEntry, 3> entries{
        {{.buffer = stack.uniforms.get(), .size = sizeof(ChartUniforms)},
         {.textureView = view.get()},
         {.sampler = sampler.get()}}};
    stack.bindings = create_bind_group(*device_, layout_.get(), entries);
    return stack;
  }

  void set_uniforms(const BoundStack& stack, const ChartUniforms& uniforms) const {
    wgpuQueueWriteBuffer(device_->queue(), stack.uniforms.get(), 0, &uniforms, sizeof uniforms);
  }

  /// Here the view's eye offset is always omnidirectional.
  void encode_view(WGPUCommandEncoder encoder, const SphereView& view, const mat4& clip_from_view,
                   WGPUTextureView target, const Surface& depths) {
    const mat3 view_from_world = glm::transpose(world_from_view(view.look));
    const mat4 clip_from_world = clip_from_view * mat4(view_from_world);
    const float reach_m = glm::length(view.eye_m) + std::abs(view.eye_offset_m);
    std::vector<std::pair<const LoadedChart*, const MeshPatch*>> shown;
    for (LoadedChart& chart : charts_) {
      chart.uniforms.clip_from_view = clip_from_view;
      chart.uniforms.view_from_chart = glm::mat3x4(view_from_world * chart.world_from_chart);
      chart.uniforms.eye = view_from_world * view.eye_m;
      chart.uniforms.stereo_offset = view.eye_offset_m;
      set_uniforms(chart.layers, chart.uniforms);
      for (const BoundedPatch& bounds : chart.patches)
        if (may_show(bounds, clip_from_world, reach_m)) shown.emplace_back(&chart, &bounds.patch);
    }

    const auto colour = colour_attachment(target);
    const auto depth = depth_attachment(depths, WGPUStoreOp_Discard);
    const WGPURenderPassDescriptor descriptor{
        .colorAttachmentCount = 1, .colorAttachments = &colour, .depthStencilAttachment = &depth};
    const gpu::RenderPass pass(wgpuCommandEncoderBeginRenderPass(encoder, &descriptor));
    const LoadedChart* bound = nullptr;
    for (const Coat& coat : coats_) {
      wgpuRenderPassEncoderSetPipeline(pass.get(), coat.pipeline.get());
      if (coat.from_behind) std::ranges::reverse(shown);
      for (const auto& [chart, patch] : shown) {
        const std::uint32_t first = patch->starts.at(std::to_underlying(coat.cover));
        const std::uint32_t end = patch->starts.at(std::to_underlying(coat.cover) + 1);
        if (first == end) continue;
        if (std::exchange(bound, chart) != chart) {
          wgpuRenderPassEncoderSetBindGroup(pass.get(), 0, chart->layers.bindings.get(), 0, nullptr);
          wgpuRenderPassEncoderSetVertexBuffer(pass.get(), 0, chart->vertices.get(), 0, WGPU_WHOLE_SIZE);
          wgpuRenderPassEncoderSetIndexBuffer(pass.get(), chart->indices.get(), WGPUIndexFormat_Uint32, 0,
                                              WGPU_WHOLE_SIZE);
        }
        wgpuRenderPassEncoderDrawIndexed(pass.get(), end - first, 1, first, 0, 0);
      }
    }
    wgpuRenderPassEncoderEnd(pass.get());
  }

  [[nodiscard]] Result<> draw_whole(const SphereView& view, ImageView<Rgba8> frame) {
    const SphereGrid grid = grid_of(frame.size());
    const int side_px =
        std::min(2 * (static_cast<int>(std::max(grid.px_per_rad.x, -grid.px_per_rad.y)) + 1 + face_gutter_px),
                 static_cast<int>(device_->limits().maxTextureDimension2D));
    if (std::exchange(face_px_, side_px) != side_px) {
      faces_ = create_stack({side_px, side_px}, cube_looks.size(), WGPUTextureUsage_RenderAttachment);
      face_depths_ =
          create_surface(*device_, {side_px, side_px}, depth_format, WGPUTextureUsage_RenderAttachment);
      unfold_ = compile("cover_frame", "unfold");
    }
    const float half_px = static_cast<float>(side_px) / 2;
    const float focal_px = half_px - face_gutter_px;
    for (int face = 0; face < std::ssize(cube_looks); ++face) {
      const gpu::TextureView target = view_of(faces_.texture, WGPUTextureViewDimension_2D, face, 1);
      const mat4 face_from_view(glm::transpose(world_from_view(cube_looks.at(face))));
      ORIEL_CHECK(device_->submit([&](WGPUCommandEncoder encoder) {
        encode_view(encoder, view, frustum_of(vec2(half_px / focal_px), vec2(0)) * face_from_view,
                    target.get(), face_depths_);
      }));
    }
    return draw_tiles(*device_, targets_, frame, [&](WGPUCommandEncoder encoder, Rect tile) {
      set_uniforms(faces_, {.centre_px = grid.centre_px - vec2(tile.x, tile.y),
                            .px_per_rad = grid.px_per_rad,
                            .texel_size = vec2(0.5f / half_px),
                            .face_focal_px = focal_px});
      const auto colour = colour_attachment(targets_.pixels.view.get());
      const WGPURenderPassDescriptor descriptor{.colorAttachmentCount = 1, .colorAttachments = &colour};
      const gpu::RenderPass pass(wgpuCommandEncoderBeginRenderPass(encoder, &descriptor));
      wgpuRenderPassEncoderSetPipeline(pass.get(), unfold_.get());
      wgpuRenderPassEncoderSetBindGroup(pass.get(), 0, faces_.bindings.get(), 0, nullptr);
      wgpuRenderPassEncoderDraw(pass.get(), 3, 1, 0, 0);
      wgpuRenderPassEncoderEnd(pass.get());
    });
  }

  std::shared_ptr<gpu::Device> device_;
  int tile_side_px_;
  gpu::BindGroupLayout layout_;
  gpu::ShaderModule shader_;
  std::array<Coat, 4> coats_;
  std::vector<LoadedChart> charts_;
  Targets targets_;
  // For equirectangular frames.
  int face_px_ = 0;
  BoundStack faces_;
  Surface face_depths_;
  gpu::RenderPipeline unfold_;
};

}  // namespace
}  // namespace raster

Result<std::shared_ptr<gpu::Device>> raster_device(const Processor& processor) {
  return processor.device ? processor.device : gpu::Device::open_software();
}

Result<DrawSphere> make_sphere_raster(std::shared_ptr<gpu::Device> device, const SphereScene& scene,
                                      int tile_side_px) {
  const auto drawer = std::make_shared<raster::SphereRaster>(std::move(device), tile_side_px);
  for (const Chart& chart : scene.charts) ORIEL_CHECK(drawer->load(chart, scene.depth_error));
  return [drawer](const SphereView& view, ImageView<Rgba8> frame) { return drawer->draw(view, frame); };
}

}  // namespace oriel
