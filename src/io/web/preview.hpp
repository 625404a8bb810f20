#pragma once

#include "core/path.hpp"
#include "oriel/monitor.hpp"
#include "oriel/result.hpp"

namespace oriel {

/// Serves one page, and the folder `beside` it that it reads, on loopback until the monitor cancels. With
/// port 0 any free one is taken. The address goes to `Monitor::note`.
[[nodiscard]] Result<> serve_page(const Path& page, const Path& beside, int port, const Monitor& monitor);

}  // namespace oriel
