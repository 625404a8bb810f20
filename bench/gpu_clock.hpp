#pragma once

#include <functional>

#include "oriel/result.hpp"
#include "render/gpu/device.hpp"

namespace oriel::bench {

/// How long the work that `draw` records takes by the GPU's own clock.
[[nodiscard]] Result<double> seconds_on_gpu(gpu::Device& device, const std::function<Result<>()>& draw);

}  // namespace oriel::bench
