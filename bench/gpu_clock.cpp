#include "gpu_clock.hpp"

#include <wgpu.h>

#include <array>
#include <cstring>

namespace oriel::bench {

Result<double> seconds_on_gpu(const gpu::Device& device,
                              const std::function<void(WGPUComputePassEncoder)>& encode) {
  if (wgpuDeviceHasFeature(device.get(), WGPUFeatureName_TimestampQuery) == 0)
    return fail(Errc::unavailable, "{} has no clock", device.adapter().name);
  std::array<std::uint64_t, 2> ticks{};
  const WGPUQuerySetDescriptor two_times{.type = WGPUQueryType_Timestamp, .count = 2};
  const gpu::QuerySet times(wgpuDeviceCreateQuerySet(device.get(), &two_times));
  const gpu::Buffer resolved =
      device.create_buffer(sizeof ticks, WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc);
  const gpu::Buffer readback =
      device.create_buffer(sizeof ticks, WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst);

  ORIEL_CHECK(device.submit([&](WGPUCommandEncoder encoder) {
    const WGPUComputePassTimestampWrites writes{
        .querySet = times.get(), .beginningOfPassWriteIndex = 0, .endOfPassWriteIndex = 1};
    const WGPUComputePassDescriptor descriptor{.timestampWrites = &writes};
    const gpu::ComputePass pass(wgpuCommandEncoderBeginComputePass(encoder, &descriptor));
    encode(pass.get());
    wgpuComputePassEncoderEnd(pass.get());
    wgpuCommandEncoderResolveQuerySet(encoder, times.get(), 0, 2, resolved.get(), 0);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, resolved.get(), 0, readback.get(), 0, sizeof ticks);
  }));
  ORIEL_CHECK(device.read(readback.get(), sizeof ticks,
                          [&](const void* data) { std::memcpy(ticks.data(), data, sizeof ticks); }));
  return static_cast<double>(ticks[1] - ticks[0]) * wgpuQueueGetTimestampPeriod(device.queue()) * 1e-9;
}

}  // namespace oriel::bench
