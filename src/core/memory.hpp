#pragma once

#include <cstdint>

namespace oriel {

/// The most memory that this process can have: the machine's, or less under a limit or in a container.
[[nodiscard]] std::uint64_t memory_limit_bytes();

/// Has the allocator keep freed pictures for the next. The system would take them back on one core, and then
/// clear each page again. This holds for the whole process, so it is for a program to call and not the
/// library.
void keep_freed_memory();

/// Gives the system back what the allocator has kept.
void return_freed_memory();

}  // namespace oriel
