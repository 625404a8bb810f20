#pragma once

#include <memory>

#include "oriel/drawing.hpp"
#include "render/pool.hpp"
#include "render/target.hpp"

namespace oriel {

/// Where frames are drawn: the device, with its compiled kernels, and spare buffers. Opening a GPU is slow,
/// so one context serves any number of scenes, from any thread. Copies share all of it. As constructed, the
/// CPU.
struct RenderContext {
  Backend backend = Backend::cpu;
  std::shared_ptr<gpu::Device> device;  ///< Null for the CPU.
  std::shared_ptr<Pool> host_memory = std::make_shared<Pool>();

  /// Fails, with Errc::unavailable, only for Backend::gpu.
  [[nodiscard]] static Result<RenderContext> open(Backend backend);

  /// A fault lasts, so a context that has had one should be replaced before the next job.
  [[nodiscard]] bool has_failed() const;

  /// On the GPU if there is one and the frame fits in its buffers. The memory is one that an earlier target
  /// has finished with, so make one for each frame.
  [[nodiscard]] RenderTarget make_target(Size size, TargetFormat format = {}) const;
  [[nodiscard]] RenderTarget make_host_target(Size size, TargetFormat format = {}) const;
};

}  // namespace oriel
