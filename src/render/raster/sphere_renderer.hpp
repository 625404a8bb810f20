#pragma once

#include <functional>
#include <memory>

#include "render/context.hpp"
#include "scene/sphere_scene.hpp"

namespace oriel {

/// Draws opaque pixels; what the panorama does not cover is black. Depth is the inverse distance from the
/// panorama's own centre. One call at a time.
using DrawSphere = std::function<Result<>(const Camera& view, const RenderTarget& target)>;

/// The context's device, or else a software one. Fails with Errc::unavailable if there is no Vulkan driver.
[[nodiscard]] Result<std::shared_ptr<gpu::Device>> raster_device(const RenderContext& context);

/// Copies the scene to the device. A frame with a side past `tile_side_px` is drawn in tiles. Fails with
/// Errc::too_large if a chart is past the device's limits.
[[nodiscard]] Result<DrawSphere> make_sphere_renderer(std::shared_ptr<gpu::Device> device,
                                                      const SphereScene& scene, int tile_side_px = 4096);

}  // namespace oriel
