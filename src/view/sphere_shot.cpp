#include "view/sphere_shot.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace oriel {
namespace {

/// An amplitude of 1, in shares of the way to what is near, for a view of 90 degrees or more.
constexpr vec3 lean_shares(0.1f, 0.1f, -0.2f);
/// No motion goes farther, so the eye stays out of things.
constexpr float farthest_lean_share = 0.9f;

/// Laps are counted only so far, or a program that runs for days would outgrow a float.
constexpr double most_laps = 64;

/// How much of the turn has been made.
float turned_share(const SphereShot& shot, double phase) {
  const MotionOptions swing{.style = {.easing = shot.turn_style.easing,
                                      .loop = shot.turn_style.loop,
                                      .reverse = shot.turn_style.reverse}};
  if (is_whole_turn(shot.turn_deg) && is_loop(swing))
    return static_cast<float>(std::fmod(swing.style.reverse ? -phase : phase, most_laps));
  return (stance_at(swing, phase).move.x + (is_loop(swing) ? 0.0f : 1.0f)) / 2;
}

}  // namespace

KeyValues key_for(const Camera& view, Size frame, float rest_fov_deg) {
  const float rest_focal_px = focal_length_px(frame.width, rest_fov_deg);
  const vec2 pan = view.shear * rest_focal_px / extent_of(frame);
  return {{"x", view.eye_m.x},
          {"y", view.eye_m.y},
          {"z", view.eye_m.z},
          {"yaw", view.look.yaw_deg},
          {"pitch", view.look.pitch_deg},
          {"roll", view.look.roll_deg},
          {"pan_x", pan.x},
          {"pan_y", pan.y},
          {"zoom", focal_length_px(frame.width, view.fov_deg) / rest_focal_px}};
}

bool is_whole_turn(float turn_deg) { return turn_deg != 0 && std::fmod(turn_deg, 360.0f) == 0; }

double easy_turn_s(float turn_deg, bool loops) {
  constexpr double deg_per_s = 20;
  return std::abs(turn_deg) * (loops && !is_whole_turn(turn_deg) ? 2 : 1) / deg_per_s;
}

Camera SphereShot::view(double phase, float side) const {
  const Lens rest_lens = centred_lens(frame, focal_length_px(frame.width, rest.fov_deg));
  View keyed = keys.view_at(
      phase * duration_s,
      {.eye_m = rest.eye_m, .look = rest.look, .inverse_focus = inverse_focus, .lens = rest_lens}, frame);
  keyed.look.yaw_deg += turn_deg * turned_share(*this, phase);
  float half_tangent = extent_of(frame).x / 2 / keyed.lens.focal_px.x;
  vec2 shear = (rest_lens.centre_px - keyed.lens.centre_px) / keyed.lens.focal_px * vec2(1, -1);

  const Stance stance = motion ? stance_at(*motion, phase) : Stance{.move = vec3(0)};
  // A narrow view magnifies what slides across it.
  const float across = std::min(half_tangent, 1.0f);
  vec3 lean = lean_shares * (stance.move * vec3(across, across, 1) + vec3(0, 0, arm * across));
  if (const float far = glm::length(lean) / farthest_lean_share; far > 0) lean *= std::tanh(far) / far;
  const vec3 lean_m = lean / std::max(depth.nearest, keyed.inverse_focus);
  const vec3 eye_m = keyed.eye_m + world_from_view({.yaw_deg = keyed.look.yaw_deg}) * lean_m;

  if (rest.projection == Projection::equirect)
    return {.eye_m = eye_m,
            .look = keyed.look,
            .projection = rest.projection,
            .eye_offset_m = side * rig.metres,
            .inverse_focus = keyed.inverse_focus};

  if (stance.holds_size) {
    // The subject is straight ahead of where the eye rests, and this is its new distance over its old.
    const float farther = 1 + lean_m.z * keyed.inverse_focus;
    keyed.look.yaw_deg -= glm::degrees(std::atan2(lean_m.x * keyed.inverse_focus, farther));
    half_tangent /= std::hypot(farther, lean_m.x * keyed.inverse_focus);
  } else {
    half_tangent /= stance.lens_zoom;
  }
  const vec2 pan_deg = glm::degrees(2 * half_tangent * stance.pan_widths);
  const float baseline_m = rig.metres > 0 ? rig.metres : baseline_for(rig.parallax, keyed.lens, frame, depth);
  shear.x -= side * baseline_m * keyed.inverse_focus;
  return {.eye_m = eye_m,
          .look = {.yaw_deg = keyed.look.yaw_deg + pan_deg.x,
                   .pitch_deg = keyed.look.pitch_deg + pan_deg.y,
                   .roll_deg = keyed.look.roll_deg + stance.roll_deg},
          .fov_deg = fov_deg_of(half_tangent),
          .shear = shear,
          .eye_offset_m = side * baseline_m,
          .inverse_focus = keyed.inverse_focus};
}

}  // namespace oriel
