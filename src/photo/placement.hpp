#pragma once

#include <optional>

#include "photo/photo.hpp"
#include "view/window_photo.hpp"

namespace oriel {

/// Whatever is left unset is chosen from the photo.
struct PlacementOptions {
  float viewing_distance_m = default_viewing_distance_m;
  std::optional<float> strength;
  std::optional<float> focus_m;
  std::optional<vec2> focus_at;
  std::optional<vec2> crop_at;
  bool keeps_subject = true;  ///< Without `crop_at`, whether the photo slides to keep its subject in view.
};

/// Sets a photo behind the glass, and turns its inverse depth into relief.
[[nodiscard]] Result<PhotoInWindow> place_photo(const PhotoCamera& camera, Image<float>& inverse_depth,
                                                const FindSubject& find, const PlacementOptions& options);

}  // namespace oriel
