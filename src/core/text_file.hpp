#pragma once

#include <string_view>

#include "core/path.hpp"
#include "oriel/result.hpp"

namespace oriel {

/// Makes `text` the whole of a file, in one step.
[[nodiscard]] Result<> write_text(const Path& file, std::string_view text);

}  // namespace oriel
