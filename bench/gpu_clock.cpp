#include "gpu_clock.hpp"

#include <wgpu.h>

#include <array>
#include <cstring>

namespace oriel::bench {

Result<double> seconds_on_gpu(gpu::Device& device, const std::function<Result<>()>& draw) {
  if (wgpuDeviceHasFeature(device.get(), WGPUFeatureName_TimestampQuery) == 0)
    return fail(Errc::unavailable, "{} has no clock", device.adapter().name);
  std::array<std::uint64_t, 2> ticks{};
  const WGPUQuerySetDescriptor two_times{.type = WGPUQueryType_Timestamp, .count = 2};
  const gpu::QuerySet times(wgpuDeviceCreateQuerySet(device.get(), &two_times));
  const gpu::Buffer resolved =
      device.create_buffer(sizeof ticks, WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc);
  const auto stamp = [&](std::uint32_t index) {
    return device.record([&](WGPUCommandEncoder encoder) {
      const WGPUComputePassTimestampWrites writes{.querySet = times.get(),
                                                  .beginningOfPassWriteIndex = WGPU_QUERY_SET_INDEX_UNDEFINED,
                                                  .endOfPassWriteIndex = index};
      const WGPUComputePassDescriptor descriptor{.timestampWrites = &writes};
      const gpu::ComputePass pass(wgpuCommandEncoderBeginComputePass(encoder, &descriptor));
      wgpuComputePassEncoderEnd(pass.get());
    });
  };
  ORIEL_CHECK(stamp(0));
  ORIEL_CHECK(draw());
  ORIEL_CHECK(stamp(1));
  ORIEL_CHECK(device.record([&](WGPUCommandEncoder encoder) {
    wgpuCommandEncoderResolveQuerySet(encoder, times.get(), 0, 2, resolved.get(), 0);
  }));
  ORIEL_TRY(const auto reading, device.start_reading(resolved.get(), 0, sizeof ticks));
  ORIEL_CHECK(reading->finish([&](const std::byte* data) { std::memcpy(ticks.data(), data, sizeof ticks); }));
  return static_cast<double>(ticks[1] - ticks[0]) * wgpuQueueGetTimestampPeriod(device.queue()) * 1e-9;
}

}  // namespace oriel::bench
