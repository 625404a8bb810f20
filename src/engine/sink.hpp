#pragma once

#include "render/target.hpp"

namespace oriel {

/// Where frames go. Its file appears at `finish`, and not at all without that.
class Sink {
 public:
  virtual ~Sink() = default;
  /// It may hold on to the frame, so nothing more is drawn into that.
  [[nodiscard]] virtual Result<> write(const RenderTarget& frame, double time_s) = 0;
  [[nodiscard]] virtual Result<> finish() = 0;
};

}  // namespace oriel
