#pragma once

#include "oriel/jobs.hpp"

namespace oriel::viewer {

/// Runs the live window until it is closed or the monitor cancels. After the first scene has loaded, only a
/// failure of the window itself ends it.
[[nodiscard]] Result<> view(const Job& job, const Monitor& monitor);

}  // namespace oriel::viewer
