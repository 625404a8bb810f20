#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "oriel/image.hpp"
#include "render/gpu/device.hpp"

// What every set of compute kernels needs.

namespace oriel::gpu {

/// WGSL declarations of the constants that kernels share with the C++, as f32 and as u32.
[[nodiscard]] std::string wgsl_constants(std::initializer_list<std::pair<const char*, float>> floats,
                                         std::initializer_list<std::pair<const char*, int>> counts = {});

[[nodiscard]] ShaderModule compile_wgsl(const Device& device, std::string_view source);

/// Numbers the entries from 0.
[[nodiscard]] BindGroupLayout compute_layout(const Device& device,
                                             std::span<WGPUBindGroupLayoutEntry> entries);

[[nodiscard]] ComputePipeline compute_pipeline(const Device& device, WGPUBindGroupLayout bindings,
                                               WGPUShaderModule shader, std::string_view entry);

/// As many groups as cover `threads`.
void dispatch(WGPUComputePassEncoder pass, WGPUComputePipeline pipeline, Size threads, Size group);

}  // namespace oriel::gpu
