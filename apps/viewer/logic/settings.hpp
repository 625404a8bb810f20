#pragma once

#include <cstdint>
#include <optional>

#include "logic/painter.hpp"
#include "logic/stereo.hpp"
#include "logic/world_view.hpp"
#include "track/pose.hpp"
#include "track/profile.hpp"

namespace oriel::viewer {

enum class Sight : std::uint8_t { illusion, camera, world };

/// What the user can change while the window is open.
struct Settings {
  Profile profile;
  Sight sight = Sight::illusion;
  Stereo stereo = Stereo::off;
  bool swap_eyes = false;
  bool by_hand = false;  ///< Even while there is a tracker.
  bool follow_light = false;
  bool paused = false;
  bool show_panel = false;
  bool show_timing = false;
  std::optional<float> render_scale;  ///< Default: what keeps up.
  Orbit orbit;
};

/// How things stand in the room for one frame.
struct Situation {
  vec2 monitor_m{0};
  Pane pane{};
  Size pixels;
  Viewpoint viewpoint;  ///< In the pane's frame.
  std::optional<KeyLight> face_light;
  std::optional<vec2> pointer;  ///< If eyes follow it: from (0, 0) at the window's top left to (1, 1).
  double time_s = 0;
  bool right_eyes_turn = false;  ///< In sequential stereo.
};

[[nodiscard]] Order order_for(const Settings& settings, const Situation& now, int revision);

}  // namespace oriel::viewer
