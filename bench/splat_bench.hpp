#pragma once

namespace oriel::bench {

/// Unprepared pictures of a generated room. docs/performance.md explains the names.
void register_splat_benchmarks();

}  // namespace oriel::bench
