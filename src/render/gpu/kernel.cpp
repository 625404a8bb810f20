#include "render/gpu/kernel.hpp"

#include "core/formatted.hpp"
#include "render/transfer.hpp"

namespace oriel::gpu {
namespace {

/// `Planes` of target.wgsl.
struct alignas(16) PlaneUniforms {
  explicit PlaneUniforms(const RenderTarget& target)
      : size(target.size()),
        colour_start(words(target.colour_plane().start)),
        colour_stride(words(target.colour_plane().stride)),
        depth_start(words(target.depth_plane().start)),
        depth_stride(target.format().depth ? words(target.depth_plane().stride) : 0),
        colour_words(words(target.colour_plane().pixel_bytes)),
        space(std::to_underlying(target.format().colour_space)) {}
  static std::uint32_t words(std::ptrdiff_t bytes) { return static_cast<std::uint32_t>(bytes / 4); }

  Size size;
  std::uint32_t colour_start, colour_stride, depth_start, depth_stride, colour_words, space;
};

Binding storage(WGPUBuffer buffer, WGPUBufferBindingType type) {
  return {.kind = {.buffer = {.type = type}}, .resource = {.buffer = buffer, .size = WGPU_WHOLE_SIZE}};
}

const Kernel& kernel_of(const Device& device, ComputeBatch& batch, const Shader& shader,
                        std::string_view entry, std::span<const WGPUBindGroupLayoutEntry> kinds) {
  Program& program = batch.programs[shader.name];
  if (!program.module)
    program.module = compile_wgsl(device, wgsl_constants({{"hlg_peak", peak_of(ColourSpace::hlg)},
                                                          {"least_alpha", Transfer::least_alpha},
                                                          {"pq_peak", peak_of(ColourSpace::pq)}},
                                                         {{"hlg_space", std::to_underlying(ColourSpace::hlg)},
                                                          {"pq_space", std::to_underlying(ColourSpace::pq)},
                                                          {"group_width", pixel_group.width},
                                                          {"group_height", pixel_group.height}}) +
#include "target_shaders.inc"
                                              +(shader.source ? shader.source() : ""));
  Kernel& kernel = program.kernels[std::string(entry)];
  if (kernel.pipeline) return kernel;
  const WGPUBindGroupLayoutDescriptor group{.entryCount = kinds.size(), .entries = kinds.data()};
  kernel.layout.reset(wgpuDeviceCreateBindGroupLayout(device.get(), &group));
  WGPUBindGroupLayout only_group = kernel.layout.get();
  const WGPUPipelineLayoutDescriptor groups{.bindGroupLayoutCount = 1, .bindGroupLayouts = &only_group};
  const PipelineLayout layout(wgpuDeviceCreatePipelineLayout(device.get(), &groups));
  const WGPUComputePipelineDescriptor pipeline{
      .layout = layout.get(), .compute = {.module = program.module.get(), .entryPoint = to_wgpu(entry)}};
  kernel.pipeline.reset(wgpuDeviceCreateComputePipeline(device.get(), &pipeline));
  return kernel;
}

}  // namespace

std::string wgsl_constants(std::initializer_list<std::pair<const char*, float>> floats,
                           std::initializer_list<std::pair<const char*, int>> counts) {
  std::string source;
  for (const auto& [name, value] : floats) source += formatted("const {} = {}f;\n", name, value);
  for (const auto& [name, value] : counts) source += formatted("const {} = {}u;\n", name, value);
  return source;
}

ShaderModule compile_wgsl(const Device& device, std::string_view source) {
  const WGPUShaderSourceWGSL wgsl{.chain = {.sType = WGPUSType_ShaderSourceWGSL}, .code = to_wgpu(source)};
  const WGPUShaderModuleDescriptor descriptor{.nextInChain = &wgsl.chain};
  return ShaderModule(wgpuDeviceCreateShaderModule(device.get(), &descriptor));
}

Binding reads(WGPUBuffer buffer) { return storage(buffer, WGPUBufferBindingType_ReadOnlyStorage); }
Binding writes(WGPUBuffer buffer) { return storage(buffer, WGPUBufferBindingType_Storage); }

Result<> run(const Shader& shader, const Bindings& bindings, std::initializer_list<Dispatch> dispatches) {
  Device& device = *bindings.output.device();
  const PlaneUniforms output(bindings.output);
  const PlaneUniforms source(bindings.source != nullptr ? *bindings.source : bindings.output);
  return device.compute([&](ComputeBatch& batch) {
    std::vector<WGPUBindGroupLayoutEntry> kinds;
    std::vector<WGPUBindGroupEntry> resources;
    const auto bind = [&](std::uint32_t number, Binding binding) {
      if (!binding.uniforms.empty()) binding.resource = batch.add_uniforms(binding.uniforms);
      binding.kind.binding = binding.resource.binding = number;
      binding.kind.visibility = WGPUShaderStage_Compute;
      kinds.push_back(binding.kind);
      resources.push_back(binding.resource);
    };
    bind(0, uniforms(output));
    bind(1, writes(buffer_of(bindings.output)));
    if (bindings.source != nullptr) {
      bind(2, uniforms(source));
      bind(3, reads(buffer_of(*bindings.source)));
    }
    for (std::uint32_t number = 4; const Binding& binding : bindings.more) bind(number++, binding);

    BindGroup group;
    for (const auto& [entry, threads, size] : dispatches) {
      const Kernel& kernel = kernel_of(device, batch, shader, entry, kinds);
      wgpuComputePassEncoderSetPipeline(batch.pass.get(), kernel.pipeline.get());
      if (!group) {
        const WGPUBindGroupDescriptor descriptor{
            .layout = kernel.layout.get(), .entryCount = resources.size(), .entries = resources.data()};
        group.reset(wgpuDeviceCreateBindGroup(device.get(), &descriptor));
        wgpuComputePassEncoderSetBindGroup(batch.pass.get(), 0, group.get(), 0, nullptr);
      }
      wgpuComputePassEncoderDispatchWorkgroups(batch.pass.get(),
                                               (threads.width + size.width - 1) / size.width,
                                               (threads.height + size.height - 1) / size.height, 1);
    }
  });
}

}  // namespace oriel::gpu
