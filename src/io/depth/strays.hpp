#pragma once

#include "oriel/image.hpp"

// Values that are no measurements, and would take up most of a map's range. They become NaN.

namespace oriel {

/// Marks for "no data", such as -9999 or 1e10, over any area. Returns whether there were any.
bool drop_no_data(Image<float>& values);

/// Specks of a few samples that lie far outside the range of the rest, such as a sensor's hot pixels.
void drop_specks(Image<float>& values);

}  // namespace oriel
