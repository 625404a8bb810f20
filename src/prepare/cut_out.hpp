#pragma once

#include "prepare/prepare.hpp"
#include "prepare/subject_region.hpp"

// What preparing finds, as whole pictures for an editor.

namespace oriel {

/// In 1/m, at the size of the photo's colour, with each edge on the photo's own outline.
[[nodiscard]] Image<float> refined_depth(const PhotoPart& photo);

/// Laid over each other in sRGB levels, these are the photo.
struct SubjectAndPlate {
  Image<Rgba8> subject;  ///< With straight alpha.
  Image<Rgba8> plate;    ///< Opaque, and filled in where the subject was.
};

/// Requires the whole photo, and a region that is not empty. Of the options, only the fill counts. Fails with
/// Errc::cancelled, or as `inpaint` does.
[[nodiscard]] Result<SubjectAndPlate> cut_out(const PhotoPart& photo, const SubjectRegion& region,
                                              const PrepareOptions& options, const Monitor& monitor = {});

struct DeepSubjectAndPlate {
  Image<Rgba16> subject;
  Image<Rgba16> plate;
};

/// Gives layers that were cut from `photo` the low bits of `deep`, which its colour was narrowed from.
[[nodiscard]] DeepSubjectAndPlate deepened(const SubjectAndPlate& layers, const PhotoPart& photo,
                                           const DeepView& deep);

}  // namespace oriel
