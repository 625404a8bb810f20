#pragma once

#include <cstdint>

namespace oriel {

/// In metres, right-handed: +x is right, +y is up, and a camera looks along -z.
struct Vec3 {
  float x = 0;
  float y = 0;
  float z = 0;
};

/// Yaw turns to the right, pitch upwards, and roll turns the camera clockwise.
struct Look {
  float yaw_deg = 0;
  float pitch_deg = 0;
  float roll_deg = 0;
};

/// `push_in`, `pull_out` and `ken_burns` go one way. The rest are closed loops with no jump in speed.
enum class Motion : std::uint8_t {
  sway,
  vertical,
  circle,
  zoom,
  orbit,
  dolly_zoom,
  push_in,
  pull_out,
  ken_burns,
  handheld,
};

}  // namespace oriel
