#include "photo/placement.hpp"

#include <algorithm>
#include <cmath>

namespace oriel {

Result<PhotoInWindow> place_photo(const PhotoCamera& camera, Image<float>& inverse_depth,
                                  const PlacementOptions& options) {
  if (options.focus_m && std::isinf(*options.focus_m))
    return fail(Errc::bad_option, "in a window the focus plane is on the glass, so --focus cannot be inf");
  DepthSummary depth = summarise(inverse_depth);
  if (options.focus_at) depth.subject = depth_at(inverse_depth, *options.focus_at);
  const float farthest = depth.all.farthest;
  for (float& value : inverse_depth.pixels()) value -= farthest;

  const bool flat = depth.usual.span() <= 1e-4f * depth.usual.nearest;
  // The sky cannot lie on the glass at any strength.
  const float inverse_focus =
      options.focus_m ? 1 / *options.focus_m
                      : std::max({depth.subject, options.focus_at ? 0 : 0.05f * depth.usual.nearest, 1e-6f});
  return PhotoInWindow{.photo = camera,
                       .relief = {.nearest = depth.all.span()},
                       .usual_span = flat ? 0 : depth.usual.span(),
                       .focus = inverse_focus - farthest,
                       .viewing_distance_m = options.viewing_distance_m,
                       .gain_m = options.strength.transform([&](float s) { return s / inverse_focus; }),
                       .farthest = farthest};
}

}  // namespace oriel
