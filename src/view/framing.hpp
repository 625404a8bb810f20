#pragma once

#include <span>

#include "oriel/image.hpp"
#include "oriel/monitor.hpp"
#include "view/camera.hpp"

// What a photo's depth says about how to film it. Inverse depth maps have any size and cover the photo.

namespace oriel {

struct DepthSummary {
  InverseDepthRange all;
  InverseDepthRange usual;  ///< Without the stray pixels at either end.
};

[[nodiscard]] DepthSummary summarise(ImageView<const float> inverse_depth);

/// The inverse depth at `share` of the photo.
[[nodiscard]] float depth_at(ImageView<const float> inverse_depth, vec2 share);

struct PhotoCamera {
  Size size;
  Lens lens;
  /// Of a video: in some frame any depth of this range may lie anywhere, so it counts in place of a map.
  std::optional<InverseDepthRange> changing_depth;
};

/// The range that a camera must allow for.
[[nodiscard]] inline DepthSummary summarise(const PhotoCamera& photo, ImageView<const float> inverse_depth) {
  return photo.changing_depth ? DepthSummary{*photo.changing_depth, *photo.changing_depth}
                              : summarise(inverse_depth);
}

/// The zoom about the frame's centre at which no view sees more than `slack_px` past the photo's border.
[[nodiscard]] float zoom_to_hide_borders(std::span<const View> views, Size frame, const PhotoCamera& photo,
                                         ImageView<const float> inverse_depth, float slack_px);

/// For eyes that are given in metres, which may be far too many for the scene. It warns if a view slides part
/// of the photo by more than its hidden surfaces can bear, and fails with Errc::bad_option if by more than
/// the photo is large.
[[nodiscard]] Result<> check_slide(std::span<const View> views, const PhotoCamera& photo,
                                   InverseDepthRange depth, const Monitor& monitor);

/// What a set of views asks of a photo, in the photo's pixels.
struct Demand {
  vec2 least_px;  ///< The corners of the area that may be seen; they can lie outside the photo.
  vec2 most_px;
  float shift_px_m = 0;     ///< The greatest parallax per unit of inverse depth.
  float magnification = 0;  ///< The most frame pixels per photo pixel, at the focus plane.
};

[[nodiscard]] Demand demand_of(std::span<const View> views, Size frame, const Lens& photo,
                               InverseDepthRange depth);

}  // namespace oriel
