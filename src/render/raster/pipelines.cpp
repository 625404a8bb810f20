#include "render/raster/pipelines.hpp"

#include <utility>
#include <vector>

#include "render/gpu/kernel.hpp"

namespace oriel::raster {
namespace {

using gpu::to_wgpu;

std::vector<WGPUBindGroupLayoutEntry> frame_entries() {
  return {
      {.buffer = {.type = WGPUBufferBindingType_Uniform}},
      {.texture = {.sampleType = WGPUTextureSampleType_Depth, .viewDimension = WGPUTextureViewDimension_2D}},
      {.sampler = {.type = WGPUSamplerBindingType_Comparison}}};
}

std::vector<WGPUBindGroupLayoutEntry> part_entries() {
  std::vector<WGPUBindGroupLayoutEntry> entries{
      {.buffer = {.type = WGPUBufferBindingType_Uniform, .hasDynamicOffset = 1}}};
  for (int slot = 0; slot < map_slots; ++slot) {
    entries.push_back({.texture = {.sampleType = WGPUTextureSampleType_Float,
                                   .viewDimension = WGPUTextureViewDimension_2D}});
    entries.push_back({.sampler = {.type = WGPUSamplerBindingType_Filtering}});
  }
  return entries;
}

/// The vertex shader, then the fragment shader.
std::pair<std::string_view, std::string_view> entry_points(const Variant& variant) {
  if (variant.pass == Pass::shadow) return {"from_light", "cut_shadow"};
  if (variant.pass == Pass::wall_light) return {"unfolded", "light_wall"};
  if (variant.pass == Pass::wall_smoothing) return {"unfolded", "smooth_wall"};
  if (variant.tints) return {"from_eye", "tint"};
  if (variant.shading == Shading::wall) return {"from_eye", "show_wall"};
  return {"from_eye", variant.shading == Shading::lit ? "show_lit" : "show_unlit"};
}

constexpr std::array<WGPUVertexAttribute, 4> attributes{
    {{WGPUVertexFormat_Float32x3, 0, 0},
     {WGPUVertexFormat_Float32x3, 0, 1},
     {WGPUVertexFormat_Float32x4, offsetof(VertexAttributes, uvs), 2},
     {WGPUVertexFormat_Float32x4, offsetof(VertexAttributes, colour), 3}}};
constexpr std::array<WGPUVertexBufferLayout, 3> vertex_buffers{
    {{WGPUVertexStepMode_Vertex, sizeof(vec3), 1, attributes.data()},
     {WGPUVertexStepMode_Vertex, sizeof(vec3), 1, &attributes[1]},
     {WGPUVertexStepMode_Vertex, sizeof(VertexAttributes), 2, &attributes[2]}}};

}  // namespace

Variant variant_of(Pass pass, const Material& material, const Mesh& mesh, bool mirrored) {
  unsigned maps = 0;
  for (int slot = 0; slot < map_slots; ++slot) maps |= material.maps[slot].image >= 0 ? 1U << slot : 0;
  const unsigned colour_only = maps & 1U << colour_map;
  if (pass == Pass::shadow) {
    if (material.alpha == Alpha::opaque) return {.pass = pass, .double_sided = true};
    return {.pass = pass, .alpha = Alpha::mask, .maps = colour_only, .double_sided = true};
  }
  if (pass != Pass::frame) return {.pass = pass, .maps = colour_only, .double_sided = true};
  const bool lit = material.shading == Shading::lit;
  const bool is_glass = lit && material.transmission > 0;
  return {.shading = material.shading,
          .alpha = is_glass ? Alpha::add : material.alpha,
          .maps = lit ? maps : colour_only,
          .double_sided = material.double_sided,
          .mirrored = mirrored,
          .flat = lit && mesh.normals.empty(),
          .layered = is_glass || material.sheen != vec3(0) || material.clearcoat > 0,
          .tints = is_glass};
}

Pipelines::Pipelines(const gpu::Device& device, int samples)
    : device_(device.get()),
      samples_(samples),
      frame_layout_(create_layout(device_, frame_entries())),
      part_layout_(create_layout(device_, part_entries())) {
  const std::array groups{frame_layout(), part_layout()};
  const WGPUPipelineLayoutDescriptor layout{.bindGroupLayoutCount = groups.size(),
                                            .bindGroupLayouts = groups.data()};
  layout_.reset(wgpuDeviceCreatePipelineLayout(device_, &layout));

  const std::string source = "const shadow_map_px = " + std::to_string(shadow_map_px) + "f;\n" +
#include "raster_shader.inc"
      ;
  shader_ = gpu::compile_wgsl(device, source);
}

WGPURenderPipeline Pipelines::get(const Variant& variant) {
  gpu::RenderPipeline& pipeline = compiled_[variant];
  if (!pipeline) pipeline = compile(variant);
  return pipeline.get();
}

gpu::RenderPipeline Pipelines::compile(const Variant& variant) const {
  const bool shows = variant.pass == Pass::frame;
  const bool blends = variant.alpha == Alpha::blend || variant.alpha == Alpha::add;
  const bool covers = shows && variant.alpha == Alpha::mask && samples_ > 1;
  const auto constant = [](std::string_view name, auto value) {
    return WGPUConstantEntry{.key = to_wgpu(name), .value = static_cast<double>(value)};
  };
  const std::array constants{
      constant("maps", variant.maps),    constant("masks", variant.alpha == Alpha::mask),
      constant("blends", blends),        constant("covers", covers),
      constant("faceted", variant.flat), constant("layered", variant.layered),
      constant("lamps", variant.lamps)};

  // A tint and a glow cover nothing. An opaque frame's alpha stays at the 1 that it is cleared to.
  const bool hides = !variant.tints && variant.alpha != Alpha::add;
  const WGPUBlendState blend{
      .color = {WGPUBlendOperation_Add, variant.tints ? WGPUBlendFactor_Zero : WGPUBlendFactor_One,
                variant.tints                 ? WGPUBlendFactor_Src
                : variant.alpha == Alpha::add ? WGPUBlendFactor_One
                                              : WGPUBlendFactor_OneMinusSrcAlpha},
      .alpha = {WGPUBlendOperation_Add, hides ? WGPUBlendFactor_OneMinusDstAlpha : WGPUBlendFactor_Zero,
                WGPUBlendFactor_One}};
  // Here the shader's alpha picks the samples, and must not make an opaque frame any less so.
  const WGPUBlendState cover{.color = {WGPUBlendOperation_Add, WGPUBlendFactor_One, WGPUBlendFactor_Zero},
                             .alpha = {WGPUBlendOperation_Max, WGPUBlendFactor_One, WGPUBlendFactor_One}};
  const WGPUColorTargetState target{.format = shows ? frame_format : wall_light_format,
                                    .blend = blends   ? &blend
                                             : covers ? &cover
                                                      : nullptr,
                                    .writeMask = WGPUColorWriteMask_All};
  const auto [vertex_shader, fragment_shader] = entry_points(variant);
  const WGPUFragmentState fragment{.module = shader_.get(),
                                   .entryPoint = to_wgpu(fragment_shader),
                                   .constantCount = constants.size(),
                                   .constants = constants.data(),
                                   .targetCount = variant.pass == Pass::shadow ? 0U : 1U,
                                   .targets = &target};
  const WGPUDepthStencilState depth{
      .format = depth_format,
      .depthWriteEnabled = blends ? WGPUOptionalBool_False : WGPUOptionalBool_True,
      .depthCompare = WGPUCompareFunction_GreaterEqual};
  const WGPURenderPipelineDescriptor descriptor{
      .layout = layout_.get(),
      .vertex = {.module = shader_.get(),
                 .entryPoint = to_wgpu(vertex_shader),
                 .bufferCount = vertex_buffers.size(),
                 .buffers = vertex_buffers.data()},
      .primitive = {.topology = WGPUPrimitiveTopology_TriangleList,
                    .frontFace = variant.mirrored ? WGPUFrontFace_CW : WGPUFrontFace_CCW,
                    .cullMode = variant.double_sided ? WGPUCullMode_None : WGPUCullMode_Back},
      .depthStencil = shows || variant.pass == Pass::shadow ? &depth : nullptr,
      .multisample = {.count = static_cast<std::uint32_t>(shows ? samples_ : 1),
                      .mask = ~0U,
                      .alphaToCoverageEnabled = covers ? 1U : 0U},
      .fragment = variant.pass == Pass::shadow && variant.alpha == Alpha::opaque ? nullptr : &fragment};
  return gpu::RenderPipeline(wgpuDeviceCreateRenderPipeline(device_, &descriptor));
}

gpu::BindGroupLayout create_layout(WGPUDevice device, std::vector<WGPUBindGroupLayoutEntry> entries) {
  for (std::uint32_t i = 0; i < entries.size(); ++i) {
    entries[i].binding = i;
    entries[i].visibility = WGPUShaderStage_Fragment | (i == 0 ? WGPUShaderStage_Vertex : 0);
  }
  const WGPUBindGroupLayoutDescriptor descriptor{.entryCount = entries.size(), .entries = entries.data()};
  return gpu::BindGroupLayout(wgpuDeviceCreateBindGroupLayout(device, &descriptor));
}

gpu::BindGroup create_bind_group(const gpu::Device& device, WGPUBindGroupLayout layout,
                                 std::span<WGPUBindGroupEntry> entries) {
  for (std::uint32_t i = 0; i < entries.size(); ++i) entries[i].binding = i;
  const WGPUBindGroupDescriptor descriptor{
      .layout = layout, .entryCount = entries.size(), .entries = entries.data()};
  return gpu::BindGroup(wgpuDeviceCreateBindGroup(device.get(), &descriptor));
}

}  // namespace oriel::raster
