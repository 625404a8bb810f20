#pragma once

#include <optional>

#include "track/face_light.hpp"
#include "track/face_lock.hpp"
#include "track/head.hpp"

namespace oriel {

/// All that is learned from one picture.
struct Sighting {
  Pose pose;
  // These hold only if the pose is found.
  vec2 left_px{0};
  vec2 right_px{0};
  KeyLight light;
  float ipd_mm = default_ipd_mm;
};

/// From a camera's pictures to its viewer's eyes. It uses past pictures only, and keeps none of them.
class Tracker {
 public:
  explicit Tracker(FaceNetworks networks) : lock_(std::move(networks)) {}

  /// The picture is unmirrored. Times must rise.
  [[nodiscard]] Result<Sighting> next(ImageView<const Rgba8> picture, double time_s, const Profile& profile);

 private:
  struct Person {
    HeadFilter head;
    FaceLight light;
    double seen_s = 0;
  };

  FaceLock lock_;
  std::optional<Person> person_;
};

}  // namespace oriel
