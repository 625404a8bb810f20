#pragma once

#include <functional>
#include <memory>

#include "core/path.hpp"
#include "core/staged_file.hpp"
#include "engine/sink.hpp"
#include "oriel/monitor.hpp"

namespace oriel {

using WriteStill = std::function<Result<>(StagedFile& file, ImageView<const Rgba8> frame)>;

/// A sink for one frame of that size, which it encodes at `finish`. The monitor must outlive it.
[[nodiscard]] Result<std::unique_ptr<Sink>> open_still_sink(const Path& file, Size size, WriteStill write,
                                                            const Monitor& monitor);

}  // namespace oriel
