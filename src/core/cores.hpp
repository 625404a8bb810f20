#pragma once

namespace oriel {

/// How many cores `parallel_ranges` works on.
[[nodiscard]] int core_count();

}  // namespace oriel
