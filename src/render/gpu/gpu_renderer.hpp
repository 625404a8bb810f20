#pragma once

#include <cstddef>
#include <memory>

#include "render/gpu/device.hpp"
#include "render/renderer.hpp"

namespace oriel::gpu {

/// Every device can bind this much. Larger frames are drawn in bands.
inline constexpr std::size_t default_band_bytes = std::size_t{128} << 20;

[[nodiscard]] Result<std::unique_ptr<Renderer>> make_gpu_renderer(
    std::shared_ptr<Device> device, const LayeredImage& scene, const RenderOptions& options,
    std::size_t band_bytes = default_band_bytes);

}  // namespace oriel::gpu
