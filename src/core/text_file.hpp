#pragma once

#include <string_view>

#include "core/staged_file.hpp"

namespace oriel {

/// Makes `text` the whole of a file, in one step.
[[nodiscard]] Result<> write_text(const Path& file, std::string_view text);

/// The same into a file that the caller commits.
[[nodiscard]] Result<> write_text(const StagedFile& file, std::string_view text);

}  // namespace oriel
