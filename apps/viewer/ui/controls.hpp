#pragma once

#include <optional>

#include "live/pose_source.hpp"
#include "logic/scene_switcher.hpp"
#include "logic/settings.hpp"
#include "logic/steering.hpp"

// The viewer's keys, mouse and settings panel.

namespace oriel::viewer {

/// What was asked for in one frame that is not a setting.
struct UserActions {
  ManualInput manual;
  std::optional<vec2> click;  ///< On the picture, from (0, 0) at the top left to (1, 1).
  vec2 drag{0};               ///< In widths of the window, right and down.
  bool toggle_full_screen = false;
  bool screenshot = false;
  bool keyframe = false;
  bool new_path = false;  ///< The keyframe is the first of a new file.
  bool save_profile = false;
  bool quit = false;
};

[[nodiscard]] UserActions read_controls(Settings& settings, SceneSwitcher& scenes, bool full_screen);

/// `reading` is null without a tracker.
void draw_panel(Settings& settings, SceneSwitcher& scenes, const TrackingReading* reading,
                UserActions& actions);

/// The pupils' distance, set or measured. Calibration shows it too.
void ipd_control(std::optional<float>& ipd_mm, float measured_mm);

}  // namespace oriel::viewer
