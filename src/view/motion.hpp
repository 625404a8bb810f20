#pragma once

#include <cstdint>

#include "view/camera.hpp"

namespace oriel {

/// Every preset is a closed loop with no jump in speed. All but `circle` start on the photo itself.
enum class Motion : std::uint8_t { sway, vertical, circle, zoom };

/// At intensity 1, how far near moves against far from one end of a motion to the other, in frame widths.
inline constexpr float default_parallax = 0.04f;

struct MotionOptions {
  Motion motion = Motion::sway;
  float intensity = 1;
};

/// The view at `phase`, from 0 to 1, of a motion round `rest`. Its size follows from `depth`, so that
/// every photo moves as much on screen.
[[nodiscard]] View view_at(const MotionOptions& options, float phase, const View& rest, Size frame,
                           InverseDepthRange depth);

/// The same loops for a head before a window, round `rest_m`. They grow with its distance from the glass.
[[nodiscard]] vec3 eye_at(const MotionOptions& options, float phase, vec3 rest_m);

}  // namespace oriel
