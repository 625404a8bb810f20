#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "view/camera.hpp"
#include "view/effects.hpp"

namespace oriel {

/// A number that keyframes can set: one of the camera's, or an effect's.
struct Channel {
  std::string name;
  float least = 0;
  float most = 0;
  bool is_distance = false;  ///< It is interpolated as its inverse, and may be infinite.
  bool in_window = true;     ///< Whether it means anything where the eye alone sets the view.
  bool is_of_lens = false;   ///< A whole sphere has none.
};

[[nodiscard]] std::span<const Channel> keyframe_channels();

/// The values of one moment, by channel.
using KeyValues = std::vector<std::pair<std::string, float>>;

/// The glass that a path is seen through, and how a photo stands behind it.
struct KeyedWindow {
  std::optional<vec2> screen_m;
  std::optional<float> viewing_distance_m;
  std::optional<float> strength;
  std::optional<float> focus_m;
  std::optional<float> zoom;
  std::optional<vec2> crop_at;

  bool operator==(const KeyedWindow&) const = default;
};

/// Values at moments, each channel with keys of its own. Between keys a value follows a cubic that never
/// overshoots, and outside them it stands still.
struct Keyframes {
  KeyCurves curves;
  std::optional<KeyedWindow> window;  ///< With it, the eye counts from the screen's centre.

  /// The time of the last key.
  [[nodiscard]] double end_s() const;
  /// Whether every channel ends as it began. The path then repeats, with no jump in speed.
  [[nodiscard]] bool closes() const;
  [[nodiscard]] std::optional<float> value(std::string_view channel, double time_s) const;

  // Each is `rest` with the channels that have keys in place of its own.
  [[nodiscard]] vec3 eye_at(double time_s, vec3 rest_m) const;
  /// `zoom` and `pan` apply on top of the lens.
  [[nodiscard]] View view_at(double time_s, View rest, Size frame) const;
  [[nodiscard]] Effects effects_at(double time_s, Effects rest) const;

  /// Moments at and between the keys, which between them show all that the path does.
  [[nodiscard]] std::vector<double> telling_times_s() const;

  /// The same path from its end to its start.
  [[nodiscard]] Keyframes reversed() const;

  bool operator==(const Keyframes&) const = default;
};

}  // namespace oriel
