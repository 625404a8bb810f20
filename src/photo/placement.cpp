#include "photo/placement.hpp"

#include <algorithm>
#include <cmath>

namespace oriel {

Result<PhotoInWindow> place_photo(const PhotoCamera& camera, Image<float>& inverse_depth,
                                  const FindSubject& find, const PlacementOptions& options) {
  if (options.focus_m && std::isinf(*options.focus_m))
    return fail(Errc::bad_option, "in a window the focus plane is on the glass, so --focus cannot be inf");
  const bool follows = options.keeps_subject && !options.crop_at;
  Subject subject;
  if (options.focus_at) {
    subject = subject_at(inverse_depth, *options.focus_at);
  } else if (follows || !options.focus_m) {
    ORIEL_TRY(subject, find(inverse_depth));
  }
  const DepthSummary depth = summarise(inverse_depth);
  const float farthest = depth.all.farthest;
  for (float& value : inverse_depth.pixels()) value -= farthest;

  const bool flat = depth.usual.span() <= 1e-4f * depth.usual.nearest;
  // The sky cannot lie on the glass at any strength.
  const float inverse_focus =
      options.focus_m
          ? 1 / *options.focus_m
          : std::max({subject.inverse_depth, options.focus_at ? 0 : 0.05f * depth.usual.nearest, 1e-6f});
  return PhotoInWindow{.photo = camera,
                       .relief = {.nearest = depth.all.span()},
                       .usual_span = flat ? 0 : depth.usual.span(),
                       .focus = inverse_focus - farthest,
                       .viewing_distance_m = options.viewing_distance_m,
                       .gain_m = options.strength.transform([&](float s) { return s / inverse_focus; }),
                       .farthest = farthest,
                       .crop_at = options.crop_at,
                       .subject = follows ? std::optional(subject) : std::nullopt};
}

}  // namespace oriel
