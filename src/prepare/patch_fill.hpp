#pragma once

#include <vector>

#include "prepare/pyramid.hpp"
#include "prepare/sheet.hpp"

namespace oriel {

/// The patches that a fill may copy: those of the photo that hold no outline.
struct PatchLibrary {
  std::vector<Level> levels;  ///< Finest first. `unknown` marks the centres of the patches that are unfit.
  int halvings = 0;  ///< From the sheets to the finest level. A large picture is searched at a small size.
  ImageView<const Rgba8> photo;  ///< Gives the fill the detail that the levels lack.
  Point corner{0};               ///< Of `photo`, in the sheets.
};

/// `sheet` holds `photo` from `corner` on, and `unfit` marks its texels that no patch may hold, with all that
/// are not the photo's. Wider holes need coarser levels. `photo` must outlive the result.
[[nodiscard]] PatchLibrary patch_library(const Sheet& sheet, const Mask& unfit, ImageView<const Rgba8> photo,
                                         Point corner, float widest_hole_px);

/// A match that costs this much, in squared levels, is mixed half and half with a smooth fill at a hole's
/// rim. What is seen only in glimpses behind an outline is safer smooth. Past a border it stays in view, and
/// smooth would look like stripes.
inline constexpr float hidden_tolerance = 600;
inline constexpr float border_tolerance = 3000;

/// Fills the holes with texture from the same depth in the photo, coarse to fine (Wexler et al. 2007, with
/// the search of Barnes et al. 2009 and the texture feature of Newson et al. 2014). Where the photo has no
/// such texture the fill is smooth. The result does not depend on the number of threads.
void fill_with_patches(Sheet& sheet, const Mask& holes, const PatchLibrary& library, float tolerance);

/// The same at the finest scale only, for holes that already have a good but blurred guess.
void add_fine_texture(Sheet& sheet, const Mask& holes, const PatchLibrary& library);

}  // namespace oriel
