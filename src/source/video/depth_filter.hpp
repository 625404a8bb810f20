#pragma once

#include "oriel/image.hpp"

namespace oriel {

/// Takes the flicker out of depth that is estimated one frame at a time. It looks only backwards.
class TemporalDepthFilter {
 public:
  /// `estimate` is disparity of any scale and offset, and `picture` is what it was made from, at any size.
  /// The result runs from 0 for the farthest to 1 for the nearest, and lasts until the next call.
  const Image<float>& filter(Image<float> estimate, ImageView<const Rgba8> picture, double time_s);

 private:
  Image<float> held_;
  Image<Rgba8> seen_;  ///< The last picture, at the size of `held_`.
  double time_s_ = 0;
};

}  // namespace oriel
