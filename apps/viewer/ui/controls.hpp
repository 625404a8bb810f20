#pragma once

#include <optional>

#include "logic/settings.hpp"
#include "logic/showcase.hpp"
#include "logic/steering.hpp"
#include "pipeline/pose_source.hpp"

// The viewer's keys, mouse and settings panel.

namespace oriel::viewer {

/// What was asked for in one frame that is not a setting.
struct Wishes {
  Hands hands;
  std::optional<vec2> click;  ///< On the picture, from (0, 0) at the top left to (1, 1).
  bool toggle_full_screen = false;
  bool screenshot = false;
  bool keyframe = false;
  bool new_path = false;  ///< The keyframe is the first of a new file.
  bool save_profile = false;
  bool quit = false;
};

[[nodiscard]] Wishes read_controls(Settings& settings, Showcase& showcase, bool full_screen);

/// `reading` is null without a tracker.
void draw_panel(Settings& settings, Showcase& showcase, const TrackingReading* reading, Wishes& wishes);

/// The pupils' distance, set or measured. Calibration shows it too.
void ipd_control(std::optional<float>& ipd_mm, float measured_mm);

}  // namespace oriel::viewer
