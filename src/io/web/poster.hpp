#pragma once

#include <string>
#include <vector>

#include "view/camera.hpp"

namespace oriel {

/// Where a picture lies in the page of one shape that it covers: CSS's `object-position`, in shares.
struct CoverPosition {
  float aspect;
  vec2 position;
};

/// What a page shows until its scene is drawn, and how it must lie to match the first view.
struct Poster {
  std::string jpeg;  ///< Empty for none.
  float aspect = 1;
  bool always_covers = false;  ///< A panorama has no whole to contain.
  float cover_zoom = 1;
  std::vector<CoverPosition> cover_positions;  ///< From the narrowest page to the widest. None centres it.
};

}  // namespace oriel
