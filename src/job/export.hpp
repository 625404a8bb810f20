#pragma once

#include "oriel/jobs.hpp"

namespace oriel {

/// `oriel export`: one still source to a .glb or an .html file, or with tracking or as layers to a folder. A
/// page that is served stays so until the monitor cancels.
[[nodiscard]] Result<> export_scene(const Job& job, const Monitor& monitor);

}  // namespace oriel
