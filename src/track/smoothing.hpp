#pragma once

#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

namespace oriel {

/// The share of the way to its input that a first-order lag covers in one step.
[[nodiscard]] inline float lag_share(double step_s, double time_constant_s) {
  return static_cast<float>(-std::expm1(-step_s / time_constant_s));
}

/// The 1 Euro filter (Casiez, Roussel and Vogel 2012): heavy smoothing at rest, and little lag in motion.
/// `Value` is a float or a vector.
template <class Value>
class OneEuro {
 public:
  struct Tuning {
    float rest_cutoff_hz;
    float hz_per_speed;  ///< Speed is in the value's units a second.
  };

  OneEuro(Tuning tuning, Value first) : tuning_(tuning), value_(first) {}

  /// Requires `step_s > 0`.
  Value next(Value sample, double step_s) {
    constexpr float speed_cutoff_hz = 2;
    const auto share = [=](float cutoff_hz) {
      return static_cast<float>(1 / (1 + 1 / (2 * std::numbers::pi * cutoff_hz * step_s)));
    };
    velocity_ += share(speed_cutoff_hz) * ((sample - value_) / static_cast<float>(step_s) - velocity_);
    value_ +=
        share(tuning_.rest_cutoff_hz + tuning_.hz_per_speed * glm::length(velocity_)) * (sample - value_);
    return value_;
  }

 private:
  Tuning tuning_;
  Value value_;
  Value velocity_{0};
};

}  // namespace oriel
