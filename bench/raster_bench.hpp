#pragma once

namespace oriel::bench {

/// Whole frames of the built-in scenes, into host memory. docs/performance.md explains the names.
void register_raster_benchmarks();

}  // namespace oriel::bench
