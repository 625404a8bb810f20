#pragma once

#include <vector>

#include "thicket.hpp"

namespace oriel::sample {

/// Dead camel-thorn trees and tufts of dry grass, on the plane y = 0.
[[nodiscard]] std::vector<Capsule> grow_plants();

}  // namespace oriel::sample
