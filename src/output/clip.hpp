#pragma once

#include <memory>

#include "core/path.hpp"
#include "engine/sink.hpp"
#include "oriel/monitor.hpp"
#include "oriel/video_writer.hpp"

namespace oriel {

/// A sink that converts and encodes each frame while the next is drawn. `duration_s` serves only to show
/// progress. The monitor must outlive it.
[[nodiscard]] Result<std::unique_ptr<Sink>> open_clip(const Path& file, const VideoOptions& options,
                                                      double duration_s, const Monitor& monitor);

}  // namespace oriel
