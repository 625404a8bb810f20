#pragma once

#include <cstdint>

namespace oriel {

/// The most memory that this process can have: the machine's, or less under a limit or in a container.
[[nodiscard]] std::uint64_t memory_limit_bytes();

}  // namespace oriel
