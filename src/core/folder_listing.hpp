#pragma once

#include <string_view>
#include <vector>

#include "core/path.hpp"

namespace oriel {

/// The entries of a folder whose names begin with `start`, in any letter case. An empty path is the working
/// folder. Within a ReuseScope a folder is listed only once, so entries made since then are left out.
[[nodiscard]] std::vector<Path> files_starting_with(const Path& folder, std::string_view start);

}  // namespace oriel
