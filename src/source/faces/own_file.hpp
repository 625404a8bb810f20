#pragma once

#include "core/path.hpp"

namespace oriel {

/// The program, shared library or Python module that holds this code, with links followed.
[[nodiscard]] Path own_file();

}  // namespace oriel
