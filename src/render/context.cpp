#include "render/context.hpp"

#include "render/gpu/device.hpp"

namespace oriel {

Result<RenderContext> RenderContext::open(Backend backend) {
  if (backend == Backend::cpu) return RenderContext{};
  Result<std::shared_ptr<gpu::Device>> device =
      gpu::Device::open(/*accept_software=*/backend == Backend::gpu);
  if (device) return RenderContext{.backend = backend, .device = *std::move(device)};
  if (backend == Backend::automatic) return RenderContext{};
  return std::unexpected(std::move(device).error());
}

bool RenderContext::has_failed() const { return device && !device->status(); }

RenderTarget RenderContext::make_target(Size size, TargetFormat format) const {
  if (device && RenderTarget::fits(*device, size, format)) return {device, size, format};
  return make_host_target(size, format);
}

RenderTarget RenderContext::make_host_target(Size size, TargetFormat format) const {
  return {*host_memory, size, format};
}

}  // namespace oriel
