#pragma once

#include <string>

#include "core/staged_file.hpp"
#include "oriel/monitor.hpp"

namespace oriel {

/// Downloads a file from a model hub, and commits it if it has the SHA-256 that the hub announces.
/// A failure's message is only the cause, since the caller knows the remedy.
[[nodiscard]] Result<> download_verified(const std::string& url, StagedFile file, const Monitor& monitor);

}  // namespace oriel
