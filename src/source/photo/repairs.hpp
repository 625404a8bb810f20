#pragma once

#include "oriel/overlay.hpp"
#include "prepare/repair.hpp"
#include "source/photo/layers.hpp"

namespace oriel {

/// What repairs leave beside the depth.
struct Cutouts {
  std::shared_ptr<const Image<std::uint8_t>>
      matte;                    ///< The subject's alpha, stretched like the depth, or null.
  std::vector<Overlay> pinned;  ///< On a frame that is the photo.
  std::vector<std::shared_ptr<const Mask>> holes;  ///< What those have left.
  bool is_repaired = false;
};

/// A picture that is to be repaired.
struct RepairSubject {
  std::string name;  ///< For messages.
  Size size;         ///< Of the part that the depth covers.
  MarkedArea area;
  std::optional<SpherePart> sphere;
  decltype(ColourSource::read) read;
};

/// Fits the depth to the matte, and then makes each repair. Fails if a mask has no pixels or another shape
/// than the photo, or if a region is empty.
[[nodiscard]] Result<Cutouts> make_repairs(Image<float>& inverse_depth, std::span<const Repair> repairs,
                                           const MaskImage& matte, const RepairSubject& photo,
                                           const Monitor& monitor);

/// Colours without what was pinned, and with the matte in place of the camera's.
[[nodiscard]] ColourSource with_cutouts(ColourSource colours, const Cutouts& cutouts);

}  // namespace oriel
