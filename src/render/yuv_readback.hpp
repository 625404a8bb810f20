#pragma once

#include <functional>
#include <memory>

#include "render/target.hpp"

namespace oriel {

namespace gpu {
class Reading;
}

/// A frame of video, converted on the GPU and on its way to the host. YUV is 3/8 of the bytes to send, and
/// with two or three of these under way the GPU never waits for the host.
class YuvReadback {
 public:
  /// Whether the frame is on a GPU and has even sides.
  [[nodiscard]] static bool suits(const RenderTarget& frame);
  /// The frame may be drawn into again, or let go, at once.
  [[nodiscard]] static Result<YuvReadback> start(const RenderTarget& frame);

  /// Waits for the planes, and lends them to `use`. Call it once.
  [[nodiscard]] Result<> finish(const std::function<Result<>(const Yuv420Frame&)>& use);

 private:
  std::shared_ptr<gpu::Reading> reading_;
  Size size_;
  std::ptrdiff_t stride_ = 0;
};

}  // namespace oriel
