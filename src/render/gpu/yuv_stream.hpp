#pragma once

#include "render/gpu/frame_pass.hpp"
#include "render/renderer.hpp"

namespace oriel::gpu {

/// Draws and converts frames ahead of `use`, so that the GPU never waits for the host. YUV is 3/8 of the
/// bytes to send back. Requires an even size that fits one band, and at least one frame.
[[nodiscard]] Result<> stream_yuv(const Device& device, FramePass& pass, Size frame, int count,
                                  const std::function<Result<SceneView>(int index)>& view_at,
                                  const UseYuv& use);

}  // namespace oriel::gpu
