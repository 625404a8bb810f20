#pragma once

#include "oriel/image.hpp"

namespace oriel {

/// Replaces every NaN in a map where larger is nearer. A small hole is a gap in a measurement, most often the
/// shadow of something near, so each of its rows takes the farther of its two ends. A hole of more than 2% of
/// the map is open space and becomes `background`. A few whole rows take the row beside them.
void fill_holes(Image<float>& nearness, float background);

}  // namespace oriel
