#pragma once

#include <map>

#include "core/path.hpp"
#include "oriel/monitor.hpp"
#include "oriel/result.hpp"

namespace oriel {

/// Serves one page on loopback until the monitor cancels, and nothing else but `companions`, each a file by
/// its address from the page. With port 0 any free one is taken. The address goes to `Monitor::note`.
[[nodiscard]] Result<> serve_page(const Path& page, const std::map<Path, Path>& companions, int port,
                                  const Monitor& monitor);

}  // namespace oriel
