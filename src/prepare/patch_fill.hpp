#pragma once

#include <vector>

#include "prepare/pyramid.hpp"
#include "prepare/sheet.hpp"

namespace oriel {

/// The patches that a fill may copy: those of the photo that hold no outline.
struct PatchLibrary {
  std::vector<Level> levels;  ///< Finest first. `unknown` marks the centres of the patches that are unfit.
};

/// `unfit` marks the texels that no patch may hold. Wider holes need coarser levels.
[[nodiscard]] PatchLibrary patch_library(const Sheet& photo, const Mask& unfit, float widest_hole_px);

/// Fills the holes with texture from the same depth in the photo, coarse to fine (Wexler et al. 2007, with
/// the search of Barnes et al. 2009 and the texture feature of Newson et al. 2014). Where the photo has no
/// such texture the fill is smooth. The result does not depend on the number of threads.
void fill_with_patches(Sheet& sheet, const Mask& holes, const PatchLibrary& library);

/// The same at the finest scale only, for holes that already have a good but blurred guess.
void add_fine_texture(Sheet& sheet, const Mask& holes, const PatchLibrary& library);

}  // namespace oriel
