#pragma once

#include <functional>
#include <memory>

#include "core/path.hpp"
#include "core/staged_file.hpp"
#include "engine/sink.hpp"
#include "oriel/monitor.hpp"

namespace oriel {

/// The frame is on the host.
using WriteStill = std::function<Result<>(StagedFile& file, const RenderTarget& frame)>;

/// A sink for one frame, which it encodes at `finish`. The monitor must outlive it.
[[nodiscard]] Result<std::unique_ptr<Sink>> open_still_sink(const Path& file, WriteStill write,
                                                            const Monitor& monitor);

}  // namespace oriel
