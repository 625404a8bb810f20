#pragma once

#include "prepare/stereo/eyes.hpp"

namespace oriel {

struct RefinedEye {
  Eye eye;
  const Image<float>* own;    ///< Its brightness.
  const Image<float>* other;  ///< The other eye's.
  const Mask* measured;
  const Mask* blank;
};

/// Takes a whole map from about half a pixel to a small fraction of one. Each measured pixel says by its
/// gradient where its match lies, and these are averaged within each surface, over a short way where there is
/// texture and a long way where there is none.
void refine_disparity(Image<float>& disparity, const RefinedEye& view);

}  // namespace oriel
