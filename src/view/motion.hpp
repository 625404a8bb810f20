#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "view/camera.hpp"

namespace oriel {

/// Every preset, with the name that users know it by.
[[nodiscard]] std::vector<std::pair<std::string, Motion>> motion_names();

/// At intensity 1, how far near moves against far from one end of a motion to the other, in frame widths.
inline constexpr float default_parallax = 0.04f;

struct MotionOptions {
  Motion motion = Motion::sway;
  float intensity = 1;
  MotionStyle style;
  float duration_s = 5;  ///< A hand shakes as fast in a long clip as in a short one.
};

/// The same camera with its picture enlarged about `still_px`.
[[nodiscard]] Lens zoomed(const Lens& lens, vec2 still_px, float factor);

/// The move across the photo that slides near against far by `parallax` frame widths; 0 if all is flat.
[[nodiscard]] float baseline_for(float parallax, const Lens& lens, Size frame, InverseDepthRange depth);

/// Where a motion has the camera, with its intensity counted in.
struct Stance {
  vec3 move;  ///< Right, up and forward, in amplitudes.
  vec2 pan_widths{0};
  float roll_deg = 0;
  float lens_zoom = 1;      ///< What a move forward adds, so that the sky grows too.
  bool holds_size = false;  ///< The subject's, in place of that.
};

[[nodiscard]] Stance stance_at(const MotionOptions& options, double phase);

/// The style's, or else the preset's.
[[nodiscard]] vec3 amplitude_of(const MotionOptions& options);

/// Whether the motion comes back to its start.
[[nodiscard]] bool is_loop(const MotionOptions& options);

/// How many even steps through the clip find the motion's extremes.
[[nodiscard]] int steps_to_sample(const MotionOptions& options);

/// The view at `phase` of a motion round `rest`. The phase runs from 0 to 1; past those a loop repeats and a
/// one-way move stands still. Its size follows from `depth`, so that every photo moves as much on screen.
/// A move forward heads for `anchor`, a tangent of the photo.
[[nodiscard]] View view_at(const MotionOptions& options, double phase, const View& rest, Size frame,
                           InverseDepthRange depth, vec2 anchor = vec2(0));

/// The same motions for a head before a window, round `rest_m`. They grow with its distance from the glass.
[[nodiscard]] vec3 eye_at(const MotionOptions& options, double phase, vec3 rest_m);

}  // namespace oriel
