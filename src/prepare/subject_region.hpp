#pragma once

#include <cstdint>

#include "oriel/image.hpp"
#include "view/subject.hpp"

namespace oriel {

/// The part of a photo's space that its subject takes up. Layers, mattes and things that go behind the
/// subject all go by this, so they agree. It is coarse: an outline comes from the depth and the alpha of the
/// texels that it is asked about.
struct SubjectRegion {
  /// In 1/m. What lies between these belongs to the subject.
  struct Slab {
    float farthest;
    float nearest;
  };

  // Both are stretched over the photo, and are empty if nothing stands out.
  Image<float> cover;  ///< 1 on the subject, and 0 off it.
  Image<Slab>
      slabs;  ///< Both ends are infinite where depth cannot tell, as where the subject meets the floor.
  /// In 1/m: a plane here passes just behind the whole subject. Without one, it is at the focus.
  float behind = 0;

  [[nodiscard]] bool empty() const { return cover.empty(); }

  /// How much a surface belongs to the subject, from 0 to 1. `place` is a share of the photo from its top
  /// left corner, and may lie outside it.
  [[nodiscard]] float share_at(vec2 place, float inverse_depth) const;
};

/// `picture` is the photo at its `survey_size`. Without one, only the depth counts.
[[nodiscard]] SubjectRegion find_subject_region(ImageView<const float> inverse_depth,
                                                ImageView<const Rgba8> picture, const Subject& subject);

/// The same for a subject whose alpha is known. The matte is stretched over the photo.
[[nodiscard]] SubjectRegion subject_region_of_matte(ImageView<const float> inverse_depth,
                                                    const Image<std::uint8_t>& matte);

}  // namespace oriel
