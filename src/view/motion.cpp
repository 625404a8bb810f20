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

float loop_angle(float phase) { return 2 * std::numbers::pi_v<float> * phase; }

/// The offset across the glass, from -1 to 1.
vec3 swing(Motion motion, float phase) {
  const float angle = loop_angle(phase);
  switch (motion) {
    case Motion::sway:
      return {std::sin(angle), 0, 0};
    case Motion::vertical:
      return {0, std::sin(angle), 0};
    case Motion::circle:
      return {std::sin(angle), 0.6f * std::cos(angle), 0};
    case Motion::zoom:
      break;
  }
  return vec3(0);
}

float push_of(const MotionOptions& options, float phase) {
  return options.intensity * (1 - std::cos(loop_angle(phase))) / 2;
}

}  // namespace

View view_at(const MotionOptions& options, float phase, const View& rest, Size frame,
             InverseDepthRange depth) {
  if (options.motion == Motion::zoom) return pushed_in(rest, push_of(options, phase), depth);
  View view = rest;
  view.eye_m += sideways_m(options.intensity, rest, frame, depth) * swing(options.motion, phase);
  return view;
}

vec3 eye_at(const MotionOptions& options, float phase, vec3 rest_m) {
  // From 55 cm, a head that sways 10 cm to each side, or leans in by 16.
  if (options.motion == Motion::zoom) return {vec2(rest_m), rest_m.z / (1 + 0.4f * push_of(options, phase))};
  return rest_m + options.intensity * rest_m.z * (0.1f / 0.55f) * swing(options.motion, phase);
}

}  // namespace oriel
