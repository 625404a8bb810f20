#pragma once

namespace oriel::bench {

/// Frames of two sheets of small Gaussians, as a network makes them from a photo. docs/gaussians.md has
/// figures.
void register_gaussian_benchmarks();

}  // namespace oriel::bench
