#pragma once

#include "subject.hpp"

namespace oriel::bench {

/// Preparation, and each method on each back end. docs/performance.md explains the names.
void register_photo_benchmarks(Subject subject);

}  // namespace oriel::bench
