#pragma once

namespace oriel::bench {

/// Depth from two eyes, from the search for their alignment to both finished maps.
void register_stereo_benchmarks();

}  // namespace oriel::bench
