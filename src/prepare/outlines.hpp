#pragma once

#include <vector>

#include "prepare/prepare.hpp"
#include "prepare/settle.hpp"
#include "prepare/unmix.hpp"

namespace oriel {

/// A photo's depth at the size of its colour, with each cliff on the photo's own outline.
struct OutlinedDepth {
  Image<float> disparity;  ///< Of the surface that each pixel shows most of.
  std::vector<MatteTexel> matte;
};

/// Settles the depth map's surfaces, and then lets the photo place their outlines. The matte is solved at one
/// size for any larger photo, which then only adds its sharpness.
[[nodiscard]] OutlinedDepth place_outlines(const PhotoPart& photo, const DisparityScale& scale);

}  // namespace oriel
