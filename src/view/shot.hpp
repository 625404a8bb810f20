#pragma once

#include <optional>
#include <span>

#include "core/image.hpp"
#include "core/result.hpp"
#include "view/camera.hpp"
#include "view/framing.hpp"
#include "view/motion.hpp"

namespace oriel {

/// The default crop lets this share of the width come from the extended border, where nobody notices it.
inline constexpr float unnoticed_margin = 0.005f;
/// Past this the default crop would leave too little of the photo, so its borders show instead.
inline constexpr float most_default_zoom = 3;

/// Whatever is left unset is chosen from the photo.
struct ShotOptions {
  Size frame;
  vec3 eye_m{0};
  Look look;
  std::optional<float> focus_m;  ///< May be infinite. Default: the subject's distance.
  std::optional<float> zoom;     ///< 1 just covers the frame. Default: the least that hides the borders.
  std::optional<MotionOptions> motion;  ///< Round `eye_m`. Default: none.
};

/// How far a photo is extended past its borders.
struct Margins {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
};

/// The part of a photo that a shot can see, at no more than the resolution that it needs.
struct Coverage {
  Size scaled;  ///< The whole photo's size after filtering down.
  Rect crop;    ///< Within `scaled`.
  Margins margins;
  Lens lens;             ///< Of `crop`.
  float shift_px_m = 0;  ///< The greatest parallax, in pixels of `crop` per unit of inverse depth.
};

[[nodiscard]] Coverage coverage_of(std::span<const View> views, Size frame, const PhotoCamera& photo,
                                   InverseDepthRange depth);

/// A camera's whole path in front of one photo.
struct Shot {
  Size frame;
  View rest;
  std::optional<MotionOptions> motion;
  InverseDepthRange depth;  ///< What the motion is sized for.
  Coverage coverage;

  /// `phase` runs from 0 to 1 over the loop.
  [[nodiscard]] View view(float phase) const {
    return motion ? view_at(*motion, phase, rest, frame, depth) : rest;
  }
};

/// The photo's own size, or for video the same shape at most 1920 long with even sides.
[[nodiscard]] Size default_frame(Size photo, bool video);

/// Fails with Errc::bad_option if the eye passes the focus plane or the whole scene.
[[nodiscard]] Result<Shot> plan_shot(const PhotoCamera& photo, ImageView<const float> inverse_depth,
                                     const ShotOptions& options);

}  // namespace oriel
