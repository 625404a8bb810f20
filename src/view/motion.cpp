#include "view/motion.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/trigonometric.hpp>
#include <numbers>
#include <string_view>

namespace oriel {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

/// Each axis is a cosine of one angle, which is at one end of the move at 0 and at the other at half a turn.
struct Preset {
  std::string_view name;
  vec3 amplitude;
  vec3 phase{0};
  float loop_start = 0;  ///< A quarter turn is the middle of a swing, and so the photo itself.
  bool loops = true;
  bool round = false;       ///< It has no ends to turn back at, so easing paces the angle.
  bool holds_size = false;  ///< Of the focus plane, while the eye moves along z.
  float lens_zoom = 0.03f;  ///< Per unit forward. A dolly alone would leave the sky as it is.
  float pan_widths = 0;     ///< Per unit to the right.
};

/// In the order of `Motion`.
constexpr std::array<Preset, 10> presets{{
    {.name = "sway", .amplitude = {1, 0, 0}, .phase = {0, 0, -0.25}, .loop_start = 0.25},
    {.name = "vertical", .amplitude = {0, 1, 0}, .phase = {0, 0, -0.25}, .loop_start = 0.25},
    {.name = "circle",
     .amplitude = {1, 0.6, 0},
     .phase = {0, 0.25, -0.25},
     .loop_start = 0.25,
     .round = true},
    {.name = "zoom", .amplitude = {0, 0, 1}},
    {.name = "orbit",
     .amplitude = {1.5, 0, -1},
     .phase = {0, 0, -0.25},
     .loop_start = 0.25,
     .round = true,
     .holds_size = true},
    {.name = "dolly-zoom", .amplitude = {0, 0, -2.5}, .holds_size = true},
    {.name = "push-in", .amplitude = {0, 0, 1.5}, .loops = false},
    {.name = "pull-out", .amplitude = {0, 0, 1.5}, .phase = {0.5, 0.5, 0.5}, .loops = false},
    {.name = "ken-burns",
     .amplitude = {0.8, 0, 0.7},
     .loops = false,
     .lens_zoom = 0.16f,
     .pan_widths = 0.02f},
    {.name = "handheld", .amplitude = {0.6, 0.45, 0.15}, .round = true},
}};

const Preset& preset_of(const MotionOptions& options) { return presets[static_cast<int>(options.motion)]; }

double eased(Easing easing, double t) {
  switch (easing) {
    case Easing::in_out:
      return (1 - std::cos(full_turn * t / 2)) / 2;
    case Easing::in:
      return 1 - std::cos(full_turn * t / 4);
    case Easing::out:
      return std::sin(full_turn * t / 4);
    case Easing::linear:
      break;
  }
  return t;
}

/// The angle, in turns, at a phase of the clip.
double angle_at(const MotionOptions& options, double phase) {
  const Preset& preset = preset_of(options);
  const bool loops = is_loop(options);
  const Easing easing =
      options.style.easing.value_or(preset.round && loops ? Easing::linear : Easing::in_out);
  const double t = options.style.reverse ? 1 - phase : phase;
  // The angle at which the cosine has come a share of its way.
  const auto reaching = [](double share) { return std::acos(1 - 2 * share) / full_turn; };
  if (!loops) {
    const double share = eased(easing, std::clamp(t, 0.0, 1.0));
    return preset.round ? share / 2 : reaching(share);
  }
  if (preset.round) return preset.loop_start + eased(easing, glm::fract(t));
  const double legs = 2 * glm::fract(t + preset.loop_start);
  return legs < 1 ? reaching(eased(easing, legs)) : 1 - reaching(eased(easing, 2 - legs));
}

/// From -1 to 1: a slow drift with weaker, quicker corrections. Each has a whole number of cycles in a turn.
float wander(int channel, double angle, float duration_s) {
  constexpr std::array<std::pair<double, double>, 4> hertz_and_weight{
      {{0.2, 0.55}, {0.45, 0.29}, {0.95, 0.12}, {1.9, 0.04}}};
  double sum = 0;
  int term = 0;
  for (const auto& [hertz, weight] : hertz_and_weight) {
    const double cycles = std::max(1.0, std::round(hertz * (1 + 0.13 * channel) * duration_s));
    const int seed = ++term + 4 * channel;
    sum += weight * std::sin(full_turn * (cycles * angle + std::numbers::phi * seed * seed));
  }
  return static_cast<float>(sum);
}

float bounded_forward(vec3 move) { return std::clamp(move.z, -30.0f, 20.0f); }

}  // namespace

vec3 amplitude_of(const MotionOptions& options) {
  return options.style.amplitude ? vector_of(*options.style.amplitude) : preset_of(options).amplitude;
}

bool is_loop(const MotionOptions& options) { return options.style.loop.value_or(preset_of(options).loops); }

Stance stance_at(const MotionOptions& options, double phase) {
  const Preset& preset = preset_of(options);
  const vec3 amplitude = options.intensity * amplitude_of(options);
  const double angle = angle_at(options, phase);
  const glm::dvec3 angles = angle + glm::dvec3(preset.phase + vector_of(options.style.phase));
  const auto lens_zoom = [&](vec3 move) { return std::pow(1 + preset.lens_zoom, bounded_forward(move)); };
  if (options.motion == Motion::handheld) {
    const auto hand = [&](int channel) { return wander(channel, angles[channel % 3], options.duration_s); };
    const vec3 move = amplitude * vec3(hand(0), hand(1), hand(2));
    return {.move = move,
            .pan_widths = 0.012f * vec2(amplitude) * vec2(hand(3), hand(4)),
            .roll_deg = 0.3f * options.intensity * hand(5),
            .lens_zoom = lens_zoom(move)};
  }
  const vec3 wave(-glm::cos(full_turn * angles));
  const vec3 move = amplitude * vec3(wave.x, wave.y, (1 + wave.z) / 2);
  return {.move = move,
          .pan_widths = preset.pan_widths * vec2(move),
          .lens_zoom = lens_zoom(move),
          .holds_size = preset.holds_size};
}

std::vector<std::pair<std::string, Motion>> motion_names() {
  std::vector<std::pair<std::string, Motion>> names;
  names.reserve(presets.size());
  for (const Preset& preset : presets) names.emplace_back(preset.name, static_cast<Motion>(names.size()));
  return names;
}

Lens zoomed(const Lens& lens, vec2 still_px, float factor) {
  return {.focal_px = lens.focal_px * factor,
          .centre_px = lens.centre_px + (lens.centre_px - still_px) * (factor - 1)};
}

float baseline_for(float parallax, const Lens& lens, Size frame, InverseDepthRange depth) {
  return depth.span() > 0 ? parallax * extent_of(frame).x / (lens.focal_px.x * depth.span()) : 0;
}

int steps_to_sample(const MotionOptions& options) { return options.motion == Motion::handheld ? 251 : 32; }

View view_at(const MotionOptions& options, double phase, const View& rest, Size frame,
             InverseDepthRange depth, vec2 anchor) {
  const Stance stance = stance_at(options, phase);
  const vec2 y_down(1, -1);
  View view = rest;
  view.eye_m += vec3(vec2(stance.move) * baseline_for(default_parallax / 2, rest.lens, frame, depth), 0);
  view.look.roll_deg += stance.roll_deg;

  // An anchor outside the frame would draw a border into it.
  const vec2 anchor_px = glm::clamp(rest.lens.centre_px + anchor * rest.lens.focal_px * y_down, vec2(0),
                                    extent_of(frame) - 1.0f);
  // The share of the way to the nearest thing. It eases towards 1, so the eye never gets there.
  const float forward_m = (1 - std::exp(-0.12f * bounded_forward(stance.move))) /
                          std::max({depth.nearest, rest.inverse_focus, 1e-6f});
  view.eye_m += forward_m * vec3((anchor_px - rest.lens.centre_px) / rest.lens.focal_px * y_down, -1);
  // Undoing the focus plane's hold makes this a true dolly.
  if (!stance.holds_size)
    view.lens = zoomed(view.lens, anchor_px, stance.lens_zoom / (1 - forward_m * rest.inverse_focus));
  view.lens.centre_px -= stance.pan_widths * y_down * extent_of(frame).x;
  return view;
}

vec3 eye_at(const MotionOptions& options, double phase, vec3 rest_m) {
  // From 55 cm, a head that sways 10 cm to each side, or leans in by 16, and never reaches the glass.
  const vec3 move = stance_at(options, phase).move;
  return {vec2(rest_m) + vec2(move) * rest_m.z * (0.1f / 0.55f),
          rest_m.z * std::pow(1.4f, -std::asinh(move.z) / std::asinh(1.0f))};
}

}  // namespace oriel
