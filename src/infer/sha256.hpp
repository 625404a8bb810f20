#pragma once

#include <string>
#include <string_view>

#include "core/path.hpp"
#include "oriel/result.hpp"

// Both give 64 digits in lower case.

namespace oriel {

[[nodiscard]] std::string sha256_of_text(std::string_view text);
[[nodiscard]] Result<std::string> sha256_of_file(const Path& file);

}  // namespace oriel
