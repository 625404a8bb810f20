#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "oriel/depth.hpp"
#include "oriel/image.hpp"
#include "oriel/result.hpp"

namespace oriel {

/// A picture and its depth. It never changes, so copies are cheap and any number of threads may use it.
class ORIEL_API Photo {
 public:
  /// Upright.
  [[nodiscard]] Size size() const;
  /// Horizontal.
  [[nodiscard]] float fov_deg() const;
  /// In 1/m, finite and never negative. It has a size of its own, and is stretched over the picture.
  [[nodiscard]] ImageView<const float> inverse_depth() const;

  // For Oriel's own use.
  struct Impl;
  explicit Photo(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  [[nodiscard]] const Impl& impl() const { return *impl_; }

 private:
  std::shared_ptr<const Impl> impl_;
};

/// What a depth map in memory means.
struct PhotoOptions {
  DepthKind depth_kind = DepthKind::disparity;
  DepthRange depth_range{};
  /// Between the levels that the values were rounded to, such as 1 for whole numbers. Slopes then lose their
  /// stairs.
  float depth_step = 0;
  std::optional<float> fov_deg{};  ///< Horizontal. Default: as for a file.
};

/// Copies both pictures, which may differ in size. Alpha is ignored. Depth that is NaN, or a distance of 0,
/// is filled from its surroundings.
[[nodiscard]] ORIEL_API Result<Photo> make_photo(ImageView<const Rgba8> colour, ImageView<const float> depth,
                                                 const PhotoOptions& options = {});

}  // namespace oriel
