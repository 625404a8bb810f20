#include "render/raster/sphere_renderer.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/gtc/constants.hpp>
#include <glm/matrix.hpp>
#include <ranges>
#include <utility>

#include "render/gpu/kernel.hpp"
#include "render/raster/attachments.hpp"

namespace oriel {
namespace raster {
namespace {

/// The finest that every device can blend and filter.
constexpr WGPUTextureFormat sphere_depth_format = WGPUTextureFormat_R16Float;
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
  Surface surface;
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
struct DrawCall {
  Cover cover;
  gpu::RenderPipeline pipeline;
  bool from_behind = false;
};

/// What draws one plane of a target: its colour, or in a second pass its depth. All is made on first use.
struct PlanePass {
  WGPUTextureFormat format;
  std::array<DrawCall, 4> calls;
  Attachments attachments;
  // For equirectangular frames.
  int face_px = 0;
  BoundStack faces;
  Surface face_depths;
  gpu::RenderPipeline unfold;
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

class SphereRenderer {
 public:
  /// `format` holds levels, since mattes are made for blending those.
  SphereRenderer(std::shared_ptr<gpu::Device> device, int tile_side_px, WGPUTextureFormat format,
                 TargetFormat drawn)
      : device_(std::move(device)),
        tile_side_px_(tile_side_px),
        drawn_(drawn),
        passes_{{{.format = format}, {.format = sphere_depth_format}}} {
    layout_ = create_layout(device_->get(), {{.buffer = {.type = WGPUBufferBindingType_Uniform}},
                                             {.texture = {.sampleType = WGPUTextureSampleType_Float,
                                                          .viewDimension = WGPUTextureViewDimension_2DArray}},
                                             {.sampler = {.type = WGPUSamplerBindingType_Filtering}}});
    shader_ = gpu::compile_wgsl(*device_,
#include "sphere_shader.inc"
    );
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
        .layers = create_stack(chart.size, layer_count, passes_[0].format, WGPUTextureUsage_CopyDst),
        .vertices = upload(std::as_bytes(std::span(chart.mesh.vertices)), WGPUBufferUsage_Vertex),
        .indices = upload(std::as_bytes(std::span(chart.mesh.indices)), WGPUBufferUsage_Index)};
    chart.deep.empty() ? write_surface(*device_, loaded.layers.surface, chart.colour.view())
                       : write_surface(*device_, loaded.layers.surface, chart.deep.view());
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

  [[nodiscard]] Result<> draw(const Camera& view, const RenderTarget& target) {
    const Size size = tile_size(target.size(), tile_side_px_);
    const std::span passes = std::span(passes_).first(target.format().depth ? 2 : 1);
    const bool whole = view.projection == Projection::equirect;
    for (PlanePass& pass : passes) {
      if (!pass.unfold) compile(pass);
      if (pass.attachments.size != size)
        pass.attachments = create_attachments(*device_, size, pass.format, 1);
      if (whole) ORIEL_CHECK(draw_faces(pass, view, target.size()));
    }
    return draw_on_gpu(
        device_, target, size,
        [&](const RenderTarget& part, Rect area) -> Result<> {
          const Rect tile{area.x, area.y, size.width, size.height};
          for (const PlanePass& pass : passes)
            ORIEL_CHECK(device_->submit([&](WGPUCommandEncoder encoder) {
              whole ? encode_unfolding(encoder, pass, tile, target.size())
                    : encode_tile(encoder, pass, view, tile, target.size());
            }));
          if (passes.size() > 1) ORIEL_CHECK(copy_depth(passes[1].attachments.pixels, 1, part));
          return copy_colour(passes[0].attachments.pixels, part);
        },
        drawn_);
  }

 private:
  void compile(PlanePass& pass) const {
    const auto pipeline = std::bind_front(&SphereRenderer::create_pipeline, this, pass.format);
    // What is opaque comes first, in any order, so that each outline then blends with what is behind it.
    pass.calls = {{{.cover = Cover::solid, .pipeline = pipeline("place", "solid")},
                   {.cover = Cover::soft, .pipeline = pipeline("place", "within_outline")},
                   {.cover = Cover::backstop, .pipeline = pipeline("place_backstop", "backstop")},
                   {.cover = Cover::soft, .pipeline = pipeline("place", "outline"), .from_behind = true}}};
    pass.unfold = pipeline("cover_frame", "unfold");
  }

  [[nodiscard]] gpu::RenderPipeline create_pipeline(WGPUTextureFormat format, std::string_view vertex,
                                                    std::string_view fragment) const {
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
        .format = format, .blend = blends ? &over : nullptr, .writeMask = WGPUColorWriteMask_All};
    const WGPUConstantEntry plane{.key = gpu::to_wgpu("draws_depth"),
                                  .value = format == sphere_depth_format ? 1.0 : 0.0};
    const WGPUFragmentState painting{.module = shader_.get(),
                                     .entryPoint = gpu::to_wgpu(fragment),
                                     .constantCount = 1,
                                     .constants = &plane,
                                     .targetCount = 1,
                                     .targets = &target};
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

  [[nodiscard]] BoundStack create_stack(Size size, int count, WGPUTextureFormat format,
                                        WGPUTextureUsage usage) const {
    BoundStack stack{.surface = create_surface(*device_, size, format,
                                               usage | WGPUTextureUsage_TextureBinding, {.layers = count}),
                     .uniforms = device_->create_buffer(sizeof(ChartUniforms),
                                                        WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst)};
    const WGPUSamplerDescriptor linear{
        .magFilter = WGPUFilterMode_Linear, .minFilter = WGPUFilterMode_Linear, .maxAnisotropy = 1};
    const gpu::Sampler sampler(wgpuDeviceCreateSampler(device_->get(), &linear));
    std::array<WGPUBindGroupEntry, 3> entries{
        {{.buffer = stack.uniforms.get(), .size = sizeof(ChartUniforms)},
         {.textureView = stack.surface.view.get()},
         {.sampler = sampler.get()}}};
    stack.bindings = create_bind_group(*device_, layout_.get(), entries);
    return stack;
  }

  void set_uniforms(const BoundStack& stack, const ChartUniforms& uniforms) const {
    wgpuQueueWriteBuffer(device_->queue(), stack.uniforms.get(), 0, &uniforms, sizeof uniforms);
  }

  /// Here the view's eye offset is always omnidirectional.
  void encode_view(WGPUCommandEncoder encoder, const PlanePass& plane, const Camera& view,
                   const mat4& clip_from_view, WGPUTextureView target, const Surface& depths) {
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
    for (const DrawCall& call : plane.calls) {
      wgpuRenderPassEncoderSetPipeline(pass.get(), call.pipeline.get());
      if (call.from_behind) std::ranges::reverse(shown);
      for (const auto& [chart, patch] : shown) {
        const std::uint32_t first = patch->starts.at(std::to_underlying(call.cover));
        const std::uint32_t end = patch->starts.at(std::to_underlying(call.cover) + 1);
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

  void encode_tile(WGPUCommandEncoder encoder, const PlanePass& pass, Camera view, Rect tile, Size frame) {
    view.eye_m += world_from_view(view.look)[0] * std::exchange(view.eye_offset_m, 0);
    const mat4 frustum =
        frustum_of(extent_of(frame) / 2.0f / focal_length_px(frame.width, view.fov_deg), view.shear);
    encode_view(encoder, pass, view, tile_from_frame(tile, frame) * frustum,
                pass.attachments.pixels.view.get(), pass.attachments.depth);
  }

  [[nodiscard]] Result<> draw_faces(PlanePass& pass, const Camera& view, Size frame) {
    const SphereGrid grid = grid_of(frame);
    const int side_px =
        std::min(2 * (static_cast<int>(std::max(grid.px_per_rad.x, -grid.px_per_rad.y)) + 1 + face_gutter_px),
                 static_cast<int>(device_->limits().maxTextureDimension2D));
    if (std::exchange(pass.face_px, side_px) != side_px) {
      pass.faces =
          create_stack({side_px, side_px}, cube_looks.size(), pass.format, WGPUTextureUsage_RenderAttachment);
      pass.face_depths =
          create_surface(*device_, {side_px, side_px}, depth_format, WGPUTextureUsage_RenderAttachment);
    }
    const float half_px = static_cast<float>(side_px) / 2;
    const mat4 frustum = frustum_of(vec2(half_px / (half_px - face_gutter_px)), vec2(0));
    for (int face = 0; face < std::ssize(cube_looks); ++face) {
      const WGPUTextureViewDescriptor layer{.dimension = WGPUTextureViewDimension_2D,
                                            .mipLevelCount = 1,
                                            .baseArrayLayer = static_cast<std::uint32_t>(face),
                                            .arrayLayerCount = 1};
      const gpu::TextureView target(wgpuTextureCreateView(pass.faces.surface.texture.get(), &layer));
      const mat4 face_from_view(glm::transpose(world_from_view(cube_looks.at(face))));
      ORIEL_CHECK(device_->submit([&](WGPUCommandEncoder encoder) {
        encode_view(encoder, pass, view, frustum * face_from_view, target.get(), pass.face_depths);
      }));
    }
    return {};
  }

  void encode_unfolding(WGPUCommandEncoder encoder, const PlanePass& plane, Rect tile, Size frame) const {
    const SphereGrid grid = grid_of(frame);
    const float half_px = static_cast<float>(plane.face_px) / 2;
    set_uniforms(plane.faces, {.centre_px = grid.centre_px - vec2(tile.x, tile.y),
                               .px_per_rad = grid.px_per_rad,
                               .texel_size = vec2(0.5f / half_px),
                               .face_focal_px = half_px - face_gutter_px});
    const auto colour = colour_attachment(plane.attachments.pixels.view.get());
    const WGPURenderPassDescriptor descriptor{.colorAttachmentCount = 1, .colorAttachments = &colour};
    const gpu::RenderPass pass(wgpuCommandEncoderBeginRenderPass(encoder, &descriptor));
    wgpuRenderPassEncoderSetPipeline(pass.get(), plane.unfold.get());
    wgpuRenderPassEncoderSetBindGroup(pass.get(), 0, plane.faces.bindings.get(), 0, nullptr);
    wgpuRenderPassEncoderDraw(pass.get(), 3, 1, 0, 0);
    wgpuRenderPassEncoderEnd(pass.get());
  }

  std::shared_ptr<gpu::Device> device_;
  int tile_side_px_;
  TargetFormat drawn_;
  gpu::BindGroupLayout layout_;
  gpu::ShaderModule shader_;
  std::vector<LoadedChart> charts_;
  std::array<PlanePass, 2> passes_;
};

}  // namespace
}  // namespace raster

Result<std::shared_ptr<gpu::Device>> raster_device(const RenderContext& context) {
  return context.device ? context.device : gpu::Device::open_software();
}

Result<DrawSphere> make_sphere_renderer(std::shared_ptr<gpu::Device> device, const SphereScene& scene,
                                        int tile_side_px) {
  const bool deep = !scene.charts.empty() && !scene.charts.front().deep.empty();
  ORIEL_TRY(const WGPUTextureFormat format, gpu::colour_format(*device, deep));
  // A tile of 16 bits with depth must fit what every device can bind.
  const auto renderer = std::make_shared<raster::SphereRenderer>(
      std::move(device), deep ? tile_side_px / 2 : tile_side_px, format,
      deep ? target_format({.space = scene.space, .bits = 16}) : TargetFormat());
  for (const Chart& chart : scene.charts) ORIEL_CHECK(renderer->load(chart, scene.depth_error));
  return [renderer](const Camera& view, const RenderTarget& target) { return renderer->draw(view, target); };
}

}  // namespace oriel
