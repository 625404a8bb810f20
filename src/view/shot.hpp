#pragma once

#include <optional>
#include <span>
#include <vector>

#include "oriel/image.hpp"
#include "oriel/result.hpp"
#include "view/camera.hpp"
#include "view/framing.hpp"
#include "view/keyframes.hpp"
#include "view/layout.hpp"
#include "view/motion.hpp"
#include "view/subject.hpp"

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
  Keyframes keys;                       ///< They set what the motion goes round.
  double duration_s = 5;
  // Places are shares of the photo, from its top left corner.
  std::optional<vec2>
      focus_at;  ///< What stays still, and what a move forward heads for. Default: the subject.
  std::optional<vec2> crop_at;  ///< What a crop is centred on, as far as the borders allow.
  bool keeps_subject = true;    ///< Without `crop_at`, whether the crop and the motion keep the subject.
  RigWidth rig;
  std::optional<Subject> subject;  ///< Default: what the depth alone shows.

  [[nodiscard]] bool follows_subject() const { return keeps_subject && !crop_at; }
  /// Whether anything is left for `subject` to decide.
  [[nodiscard]] bool needs_subject() const { return !focus_at && (motion || !focus_m || follows_subject()); }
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

struct PathSample {
  double phase = 0;
  float side = 0;
};

/// Enough moments of a clip, from the outermost eyes of a `wide` rig, to find the most that it sees.
[[nodiscard]] std::vector<PathSample> path_samples(const Keyframes& keys,
                                                   const std::optional<MotionOptions>& motion,
                                                   double duration_s, bool wide);

/// A camera's whole path in front of one photo.
struct Shot {
  Size frame;
  View rest;
  std::optional<MotionOptions> motion;
  InverseDepthRange depth;  ///< What the motion is sized for.
  vec2 anchor{0};           ///< The tangent that a move forward heads for.
  Keyframes keys;
  double duration_s = 5;
  RigWidth rig;

  /// `phase` runs from 0 to 1 over the clip, and `side` from -0.5 to 0.5 over the rig.
  [[nodiscard]] View view(double phase, float side = 0) const;
};

/// Enough views of a shot to find the most that it sees.
[[nodiscard]] std::vector<View> sample_views(const Shot& shot);

/// The photo's own size, or for video the same shape at most 1920 long with even sides.
[[nodiscard]] Size default_frame(Size photo, bool video);

/// Fails with Errc::bad_option if the eye passes the focus plane or the whole scene.
[[nodiscard]] Result<Shot> plan_shot(const PhotoCamera& photo, ImageView<const float> inverse_depth,
                                     const ShotOptions& options);

}  // namespace oriel
