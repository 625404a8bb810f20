#pragma once

#include <memory>
#include <string>

#include "core/path.hpp"
#include "engine/sink.hpp"
#include "oriel/monitor.hpp"

namespace oriel {

/// A sink for one frame of that size, which it encodes at `finish`. The monitor must outlive it.
[[nodiscard]] Result<std::unique_ptr<Sink>> open_still_sink(const Path& file, Size size, std::string xmp,
                                                            const Monitor& monitor);

}  // namespace oriel
