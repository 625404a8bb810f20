#pragma once

namespace oriel::bench {

/// One 1080p frame mixed into another by depth, which is the costliest transition.
void register_transition_benchmarks();

}  // namespace oriel::bench
