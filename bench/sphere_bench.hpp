#pragma once

namespace oriel::bench {

/// Preparing a panorama's layers, and drawing them.
void register_sphere_benchmarks();

}  // namespace oriel::bench
