#pragma once

#include <optional>
#include <span>
#include <vector>

#include "oriel/image.hpp"
#include "view/camera.hpp"

// What a photo is of. Places are shares of the photo, from (0, 0) at its top left corner to (1, 1).

namespace oriel {

struct PhotoBox {
  vec2 least{0};
  vec2 most{0};

  [[nodiscard]] vec2 size() const { return most - least; }
};

/// A face as a detector gives it.
struct FacePlace {
  vec2 eyes;  ///< The point between them.
  vec2 chin;
};

struct Head {
  PhotoBox box;   ///< With the hair and any hat.
  PhotoBox face;  ///< From the brows to the chin.
  vec2 eyes{0};
  float inverse_depth = 0;  ///< Of the eyes.
};

/// Something that stands free of its surroundings, such as an animal or a vase.
struct Figure {
  float top = 0;
  float bottom = 0;
};

/// The people in a photo, or else a figure, or else the scene as a whole.
struct Subject {
  std::vector<Head> heads;
  std::optional<Figure> figure;
  vec2 point{0.5f};         ///< The eyes, the figure's upper part, or the middle of the scene.
  float inverse_depth = 0;  ///< What stays still and sharp.
  float scene_y = 0.5f;     ///< Half of the photo's detail lies above this. Blank sky has none.
};

/// The long side of the copy of a photo in which its subject is looked for. A face that is a fortieth of that
/// can still be recognised.
inline constexpr int survey_side_px = 1000;

/// The size of that copy, which is never larger than the photo.
[[nodiscard]] Size survey_size(Size photo);

/// `picture` is the photo at its `survey_size`. Without one there are no faces, and only the depth counts.
[[nodiscard]] Subject find_subject(ImageView<const float> inverse_depth, ImageView<const Rgba8> picture = {},
                                   std::span<const FacePlace> faces = {});

/// The people with these heads, of which there is at least one. Larger faces count for more.
[[nodiscard]] Subject subject_of(std::vector<Head> heads);

/// A point that the user has picked.
[[nodiscard]] Subject subject_at(ImageView<const float> inverse_depth, vec2 point);

}  // namespace oriel
