#pragma once

#include <functional>

#include "oriel/result.hpp"
#include "render/gpu/device.hpp"

namespace oriel::bench {

/// How long one compute pass takes by the GPU's own clock.
[[nodiscard]] Result<double> seconds_on_gpu(const gpu::Device& device,
                                            const std::function<void(WGPUComputePassEncoder)>& encode);

}  // namespace oriel::bench
