#pragma once

#include <utility>

#include "core/path.hpp"
#include "io/video/video_format.hpp"
#include "oriel/video_writer.hpp"

namespace oriel {

/// Where a writer's frames go: one file, or one for each.
class VideoWriter::Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;
  virtual Result<> write(ImageView<const Rgba8> pixels, std::optional<double> time_s) = 0;
  virtual Result<> write(ImageView<const Rgba16> pixels, std::optional<double> time_s) = 0;
  [[nodiscard]] virtual bool takes_yuv() const { return false; }
  /// Called only if `takes_yuv()`.
  virtual Result<> write_yuv(const Yuv420Frame& /*planes*/) { std::unreachable(); }
  virtual Result<> finish() = 0;
};

}  // namespace oriel
