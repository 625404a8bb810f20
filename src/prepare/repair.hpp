#pragma once

#include <optional>

#include "prepare/region.hpp"
#include "view/sphere.hpp"

// Repairs change a depth map before it is prepared, and leave their edges as soft as its own. So they are
// then settled and matted like any other outline.

namespace oriel {

/// What is known of the photo whose depth is repaired.
struct RepairedPhoto {
  ImageView<const Rgba8> colour;  ///< At the size of the map.
  MarkedArea area;
  std::optional<SpherePart> sphere;  ///< Set for a panorama, whose depth is the distance along each ray.
};

/// The map itself, or an enlarged one if it is too coarse to hold an outline that the photo has.
[[nodiscard]] Image<float> fine_enough_to_repair(Image<float> inverse_depth, Size photo);

/// Moves the map's outline to that of the subject's alpha, and sets the subject off if the map does not.
void fit_depth_to_matte(Image<float>& inverse_depth, const Image<std::uint8_t>& matte,
                        const MarkedArea& area);

/// Gives a blurred map a cliff all round the subject that `cover` roughly shows, and returns the inverse
/// depth of a plane just behind that. It leaves alone a sharp map, and one in which the subject hardly stands
/// out.
[[nodiscard]] std::optional<float> set_subject_off(Image<float>& inverse_depth, const Image<float>& cover);

/// Returns false if the region is empty. Under a `pinned` region it only carries the surroundings on.
[[nodiscard]] bool repair_depth(Image<float>& inverse_depth, const Repair& repair,
                                const RepairedPhoto& photo);

}  // namespace oriel
