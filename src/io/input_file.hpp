#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "core/path.hpp"
#include "oriel/image.hpp"
#include "oriel/result.hpp"

namespace oriel {

/// The first `most` bytes of a file, or all of a shorter one. Fails if it is missing, unreadable or empty.
[[nodiscard]] Result<std::string> read_bytes(const Path& file,
                                             std::size_t most = std::numeric_limits<std::size_t>::max());

/// Holds the size that the header of the file `name` states against the limits, before anything is decoded.
[[nodiscard]] Result<Size> checked_size(std::string_view name, std::int64_t width, std::int64_t height);

}  // namespace oriel
