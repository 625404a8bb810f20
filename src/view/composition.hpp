#pragma once

#include "view/subject.hpp"

// Where a frame goes on a photo to show its subject. Cameras and windows both go by this.

namespace oriel {

/// How much of a photo a frame takes in.
struct CropSize {
  vec2 covering{1};  ///< The share of each side at a zoom of 1, which is 1 for at least one of them.
  float zoom = 1;

  [[nodiscard]] vec2 share() const { return covering / zoom; }
};

/// `frame` is in any unit.
[[nodiscard]] CropSize crop_size(Size photo, vec2 frame, float zoom = 1);

/// The nearest centre at which the crop lies within the photo.
[[nodiscard]] vec2 within_photo(vec2 centre, CropSize crop);
/// The nearest at which it also leaves the rim that the zoom cuts off, and which hides the borders in a move.
[[nodiscard]] vec2 within_rim(vec2 centre, CropSize crop);

struct Composition {
  Subject subject;  ///< Without the people for whom the frame's shape has no room.
  PhotoBox kept;    ///< What is never to leave the frame: the heads, or a figure's top.
  vec2 centre;      ///< Of the crop. It goes into the rim only for the sake of `kept`.
};

[[nodiscard]] Composition compose_crop(const Subject& subject, CropSize crop);

/// The greatest zoom, of at least 1, at which a crop of this shape still holds what it keeps.
[[nodiscard]] float most_zoom_keeping(const Subject& subject, CropSize crop);

/// How many times larger the picture may grow during a move before something that is kept leaves the frame.
[[nodiscard]] float room_to_grow(const Composition& composition, CropSize crop);

/// The place nearest to the subject's point about which the picture can grow that much and lose nothing that
/// is kept.
[[nodiscard]] vec2 heading_for(const Composition& composition, CropSize crop, float growth);

}  // namespace oriel
