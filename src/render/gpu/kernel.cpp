#include "render/gpu/kernel.hpp"

#include "core/formatted.hpp"

namespace oriel::gpu {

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

BindGroupLayout compute_layout(const Device& device, std::span<WGPUBindGroupLayoutEntry> entries) {
  for (std::uint32_t i = 0; i < entries.size(); ++i) {
    entries[i].binding = i;
    entries[i].visibility = WGPUShaderStage_Compute;
  }
  const WGPUBindGroupLayoutDescriptor descriptor{.entryCount = entries.size(), .entries = entries.data()};
  return BindGroupLayout(wgpuDeviceCreateBindGroupLayout(device.get(), &descriptor));
}

ComputePipeline compute_pipeline(const Device& device, WGPUBindGroupLayout bindings, WGPUShaderModule shader,
                                 std::string_view entry) {
  const WGPUPipelineLayoutDescriptor groups{.bindGroupLayoutCount = 1, .bindGroupLayouts = &bindings};
  const PipelineLayout layout(wgpuDeviceCreatePipelineLayout(device.get(), &groups));
  const WGPUComputePipelineDescriptor descriptor{.layout = layout.get(),
                                                 .compute = {.module = shader, .entryPoint = to_wgpu(entry)}};
  return ComputePipeline(wgpuDeviceCreateComputePipeline(device.get(), &descriptor));
}

void dispatch(WGPUComputePassEncoder pass, WGPUComputePipeline pipeline, Size threads, Size group) {
  wgpuComputePassEncoderSetPipeline(pass, pipeline);
  wgpuComputePassEncoderDispatchWorkgroups(pass, (threads.width + group.width - 1) / group.width,
                                           (threads.height + group.height - 1) / group.height, 1);
}

}  // namespace oriel::gpu
