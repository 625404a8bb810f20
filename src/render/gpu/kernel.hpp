#pragma once

#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "render/gpu/device.hpp"
#include "render/target.hpp"

// Running compute kernels. Each is compiled once for a device, on first use.

namespace oriel::gpu {

/// `group_width` and `group_height` in a shader.
inline constexpr Size pixel_group{.width = 16, .height = 8};

/// WGSL declarations of the constants that kernels share with the C++, as f32 and as u32.
[[nodiscard]] std::string wgsl_constants(std::initializer_list<std::pair<const char*, float>> floats,
                                         std::initializer_list<std::pair<const char*, int>> counts = {});

[[nodiscard]] ShaderModule compile_wgsl(const Device& device, std::string_view source);

struct Shader {
  std::string name;                     ///< Stands for the source.
  std::function<std::string()> source;  ///< What follows target.wgsl.
};

struct Binding {
  WGPUBindGroupLayoutEntry kind{};
  WGPUBindGroupEntry resource{};
  std::span<const std::byte> uniforms;
};

/// The value must last until `run` returns.
template <class T>
[[nodiscard]] Binding uniforms(const T& value) {
  static_assert(sizeof(T) <= Device::uniform_slot_bytes && sizeof(T) % 16 == 0);
  return {.kind = {.buffer = {.type = WGPUBufferBindingType_Uniform}},
          .uniforms = std::as_bytes(std::span(&value, 1))};
}
[[nodiscard]] Binding reads(WGPUBuffer buffer);
[[nodiscard]] Binding writes(WGPUBuffer buffer);

[[nodiscard]] inline WGPUBuffer buffer_of(const RenderTarget& target) {
  return static_cast<WGPUBuffer>(target.buffer());
}

/// The targets take bindings 0 to 3, and must not share a buffer. The rest follow from 4.
struct Bindings {
  const RenderTarget& output;
  const RenderTarget* source = nullptr;
  std::vector<Binding> more;
};

struct Dispatch {
  std::string_view entry;
  Size threads;
  Size group = pixel_group;
};

/// Records the dispatches on the output's device. An entry point must always be given the same kinds of
/// binding.
[[nodiscard]] Result<> run(const Shader& shader, const Bindings& bindings,
                           std::initializer_list<Dispatch> dispatches);

}  // namespace oriel::gpu
