#pragma once

#include <cstdint>
#include <optional>

#include "live/pose_source.hpp"
#include "logic/calibration.hpp"
#include "logic/desk.hpp"

namespace oriel::viewer {

/// In order. Going back from the first page leaves.
enum class Page : std::uint8_t { left, screen, webcam, distance, summary, done };

struct Calibration {
  Profile profile;
  Page page = Page::screen;
  std::optional<PoseAverage> average;  ///< While the user holds still.
  bool lens_measured = false;
};

/// Draws the current page, and acts on what the user does there.
void draw_page(Calibration& calibration, const Desk& desk, const TrackingReading& reading);

}  // namespace oriel::viewer
