#pragma once

#include <optional>

#include "oriel/depth.hpp"
#include "oriel/result.hpp"
#include "oriel/source.hpp"

namespace oriel {

/// A source that is a picture and its depth.
using Photo = Source;

/// What a depth map in memory means.
struct PhotoOptions {
  DepthKind depth_kind = DepthKind::disparity;
  DepthRange depth_range{};
  /// Between the levels that the values were rounded to, such as 1 for whole numbers. Slopes then lose their
  /// stairs.
  float depth_step = 0;
  std::optional<float> fov_deg{};  ///< Horizontal. Default: as for a file.
  // As in `LoadOptions`. For `make_photo`, which reads no files, each mask needs its pixels.
  MaskImage matte{};
  std::vector<Repair> repairs{};
};

/// Copies both pictures, which may differ in size. Alpha counts only with `ColourOptions::alpha`. Depth that
/// is NaN, or a distance of 0, is filled from its surroundings.
[[nodiscard]] ORIEL_API Result<Photo> make_photo(ImageView<const Rgba8> colour, ImageView<const float> depth,
                                                 const PhotoOptions& options = {});

}  // namespace oriel
