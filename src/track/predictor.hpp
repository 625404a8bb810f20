#pragma once

#include <optional>

#include "track/pose.hpp"

namespace oriel {

/// Carries the newest pose forward to the time of display. That hides the camera's delay, and fills in the
/// frames that a screen shows between two of the camera's.
class Predictor {
 public:
  /// Times must not fall.
  void add(const Pose& pose);

  /// Not found if the newest pose was not, or is stale. Times must not fall.
  [[nodiscard]] Pose at(double time_s);

 private:
  /// Where the point between the eyes should be by then.
  [[nodiscard]] vec3 extrapolated_m(double time_s) const;

  Pose newest_;
  vec3 velocity_{0};
  vec3 correction_m_{0};  ///< From the present guess to the one last shown; it fades, so that nothing steps.
  std::optional<double> shown_s_;
};

}  // namespace oriel
