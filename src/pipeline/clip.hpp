#pragma once

#include <functional>

#include "core/image.hpp"
#include "core/monitor.hpp"
#include "core/path.hpp"
#include "core/result.hpp"
#include "io/video/video_writer.hpp"

namespace oriel {

/// Draws frame `index` into `frame`. Calls come in order and never overlap.
using DrawFrame = std::function<Result<>(int index, ImageView<Rgba8> frame)>;

/// Draws, converts and encodes at the same time, in memory that does not grow with `frame_count`, and
/// finishes the file.
[[nodiscard]] Result<> write_clip(VideoWriter writer, int frame_count, const DrawFrame& draw,
                                  const Monitor& monitor);

}  // namespace oriel
