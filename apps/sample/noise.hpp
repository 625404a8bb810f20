#pragma once

#include "scene/noise.hpp"

namespace oriel::sample {

using namespace procedural;

}  // namespace oriel::sample
