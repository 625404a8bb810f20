#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace oriel {

struct Vec2 {
  float x = 0;
  float y = 0;
};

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

enum class Easing : std::uint8_t { linear, in_out, in, out };

/// Changes to a preset. The axes are right, up and forward.
struct MotionStyle {
  std::optional<Vec3> amplitude{};  ///< In place of the preset's. 1 is as far as `sway` or `zoom` goes.
  Vec3 phase{};                     ///< How far each axis runs ahead, in loops.
  std::optional<Easing> easing{};
  std::optional<bool> loop{};
  bool reverse = false;  ///< Also runs keyframes backwards.
};

struct Keyframe {
  double time_s = 0;
  float value = 0;

  bool operator==(const Keyframe&) const = default;
};

/// By the names that a keyframe file uses, such as "x" or "defocus". Each has a key or more, at rising times.
using KeyCurves = std::map<std::string, std::vector<Keyframe>, std::less<>>;

/// A recorded viewer's eye before the glass, from time 0.
struct EyePath {
  std::function<Vec3(double time_s)> eye_at;
  double duration_s = 0;
};

enum class Projection : std::uint8_t { perspective, equirect };

}  // namespace oriel
