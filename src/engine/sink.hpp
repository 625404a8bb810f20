#pragma once

#include <functional>
#include <optional>

#include "render/target.hpp"
#include "view/camera.hpp"

namespace oriel {

/// What goes with a frame's colour, as opaque greys of 16 bits on the host.
struct PassFrames {
  std::optional<RenderTarget> depth;
  InverseDepthRange range;  ///< In 1/m, of black and of white.
  std::optional<RenderTarget> matte;
};

/// Writes a frame again, at a later time. It must not outlast its sink.
using Rewrite = std::function<Result<>(double time_s)>;

/// Where frames go. Its file appears at `finish`, and not at all without that.
class Sink {
 public:
  virtual ~Sink() = default;
  /// It may hold on to the frame, so nothing more is drawn into that.
  [[nodiscard]] virtual Result<> write(const RenderTarget& frame, double time_s) = 0;
  /// `write` for a frame that will come again. The result is empty unless the sink has kept the frame.
  [[nodiscard]] virtual Result<Rewrite> write_and_keep(const RenderTarget& frame, double time_s) {
    return write(frame, time_s).transform([] { return Rewrite(); });
  }
  /// Comes before the frame's `write`, if the plan has passes.
  [[nodiscard]] virtual Result<> write_passes(const PassFrames& /*passes*/, double /*time_s*/) { return {}; }
  [[nodiscard]] virtual Result<> finish() = 0;
};

}  // namespace oriel
