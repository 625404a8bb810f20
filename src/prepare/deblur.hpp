#pragma once

#include "prepare/sheet.hpp"

namespace oriel {

/// Undoes the blur of a map whose edges are `edge_width` texels wide, which gives thin things their height
/// back and narrow gaps their depth. It is Van Cittert's iteration with Nesterov's momentum, kept within
/// bounds as in Schafer, Mersereau and Richards (1981). The bounds let only a ridge or a valley grow, so no
/// edge gains a lip.
[[nodiscard]] Image<float> deblurred(Image<float> map, float edge_width, int steps);

}  // namespace oriel
