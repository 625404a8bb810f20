#pragma once

#include "subject.hpp"

namespace oriel::bench {

/// A 48-view quilt beside single views of the same shape, each with its time for a pixel.
void register_quilt_benchmarks(const Subject& subject);

}  // namespace oriel::bench
