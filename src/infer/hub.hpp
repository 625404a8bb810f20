#pragma once

#include <string>

#include "core/path.hpp"
#include "oriel/monitor.hpp"
#include "oriel/result.hpp"

namespace oriel {

/// Downloads a file from a model hub, and gives it its name once it has the SHA-256 that the hub announces.
/// A fault that may pass is tried again, and what has arrived is kept, even for the next call. `token`, if
/// any, goes to `url` alone. A failure's message is only the cause, since the caller knows the remedy.
[[nodiscard]] Result<> download_verified(const std::string& url, const std::string& token,
                                         const Path& destination, const Monitor& monitor);

}  // namespace oriel
