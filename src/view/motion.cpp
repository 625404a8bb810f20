#include "view/motion.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace oriel {
namespace {

/// The eye's greatest offset to each side.
float sideways_m(float intensity, const View& rest, Size frame, InverseDepthRange depth) {
  const float shift_px = intensity * default_parallax / 2 * static_cast<float>(frame.width);
  return depth.span() > 0 ? shift_px / (rest.lens.focal_px.x * depth.span()) : 0;
}

/// `amount` is 1 at the end of the move at intensity 1.
View pushed_in(View view, float amount, InverseDepthRange depth) {
  // The share of the way to the nearest thing. It eases towards 1, so the eye never gets there.
  const float approach = 1 - std::exp(-0.12f * amount);
  const float forward_m = approach / std::max({depth.nearest, view.inverse_focus, 1e-6f});
  view.eye_m.z -= forward_m;
  // Undoing the focus plane's hold makes this a true dolly; a little optical zoom moves the sky too.
  view.lens.focal_px *= (1 + 0.03f * amount) / (1 - forward_m * view.inverse_focus);
  return view;
}

}  // namespace

View view_at(const MotionOptions& options, float phase, const View& rest, Size frame,
             InverseDepthRange depth) {
  const float angle = 2 * std::numbers::pi_v<float> * phase;
  const float radius_m = sideways_m(options.intensity, rest, frame, depth);
  View view = rest;
  switch (options.motion) {
    case Motion::sway:
      view.eye_m.x += radius_m * std::sin(angle);
      break;
    case Motion::vertical:
      view.eye_m.y += radius_m * std::sin(angle);
      break;
    case Motion::circle:
      view.eye_m += radius_m * vec3(std::sin(angle), 0.6f * std::cos(angle), 0);
      break;
    case Motion::zoom:
      return pushed_in(view, options.intensity * (1 - std::cos(angle)) / 2, depth);
  }
  return view;
}

}  // namespace oriel
