#include "scene/gaze/life.hpp"

#include <cmath>

#include "scene/gaze/solver.hpp"
#include "scene/noise.hpp"

namespace oriel::gaze {
namespace {

constexpr double longest_step_s = 1;
constexpr float least_saccade_deg = 5;
// Time constants.
constexpr double pursuit_s = 0.06;
constexpr double notice_s = 0.03;
constexpr double return_s = 0.35;
constexpr double head_s = 0.3;

/// Time is cut into slots that each hold one event, so that any moment can be had without those before it.
struct Slot {
  int index;
  float time_s;  ///< Since its start.
};

Slot slot_at(double time_s, double length_s) {
  const double index = std::floor(time_s / length_s);
  return {.index = static_cast<int>(std::fmod(index, 1e9)),
          .time_s = static_cast<float>(time_s - index * length_s)};
}

/// From 0 to 1, and its own for each `use`.
float chance(int slot, int seed, int use) { return procedural::hash(slot, seed % 100'000'000 * 8 + use); }

}  // namespace

float blink_at(double time_s, int seed) {
  const Slot slot = slot_at(time_s, 4);
  const float since_s = slot.time_s - glm::mix(0.6f, 3.6f, chance(slot.index, seed, 0));
  // Lids close about twice as fast as they open.
  return glm::smoothstep(0.f, 0.08f, since_s) - glm::smoothstep(0.11f, 0.28f, since_s);
}

vec2 wander_at(double time_s, int seed) {
  const auto spot = [&](int slot) {
    return slot <= 0 ? vec2(0)
                     : (2.f * vec2(chance(slot, seed, 1), chance(slot, seed, 2)) - 1.f) * vec2(0.7f, 0.4f);
  };
  const Slot slot = slot_at(time_s, 0.9);
  const float since_s = slot.time_s - 0.7f * chance(slot.index, seed, 3);
  return glm::mix(spot(slot.index - 1), spot(slot.index), glm::smoothstep(0.f, 0.03f, since_s));
}

void Follower::advance(double time_s, std::optional<vec3> target) {
  const auto share = [&](double constant_s) {
    return static_cast<float>(1 - std::exp((*time_s_ - time_s) / constant_s));
  };
  if (target) {
    const float error_deg = glm::distance(angles_to(steady_.focus), angles_to(*target));
    // The duration is that of the main sequence (Carpenter 1988).
    if (!saccade_ && error_deg > least_saccade_deg)
      saccade_ = {.from = steady_.focus, .start_s = *time_s_, .duration_s = 0.021 + 0.0022 * error_deg};
    if (saccade_) {
      const auto done = static_cast<float>((time_s - saccade_->start_s) / saccade_->duration_s);
      steady_.focus = glm::mix(saccade_->from, *target, glm::smoothstep(0.f, 1.f, done));
      if (done >= 1) saccade_.reset();
    } else {
      steady_.focus = glm::mix(steady_.focus, *target, share(pursuit_s));
    }
  } else {
    saccade_.reset();
  }
  steady_.attention = glm::mix(steady_.attention, target ? 1.f : 0.f, share(target ? notice_s : return_s));
  // The head stops once it is near enough, as a real one does.
  const vec2 wanted_deg = steady_.attention * angles_to(steady_.focus);
  if (glm::distance(steady_.head_deg, wanted_deg) > 0.1f)
    steady_.head_deg = glm::mix(steady_.head_deg, wanted_deg, share(head_s));
}

Glance Follower::at(double time_s, std::optional<vec3> target) {
  if (time_s_ == time_s && target_ == target) return shown_;
  if (time_s_ && time_s > *time_s_ && time_s <= *time_s_ + longest_step_s) {
    advance(time_s, target);
    shown_ = steady_;
    shown_.focus =
        turn_by(angles_to(steady_.focus) + wander_at(time_s, seed_))[2] * glm::length(steady_.focus);
    shown_.blink = blink_at(time_s, seed_);
  } else {
    saccade_.reset();
    shown_ = steady_ =
        target ? Glance{.focus = *target, .attention = 1, .head_deg = angles_to(*target)} : Glance{};
  }
  time_s_ = time_s;
  target_ = target;
  return shown_;
}

}  // namespace oriel::gaze
