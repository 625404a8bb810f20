#pragma once

#include <optional>

#include "logic/painter.hpp"
#include "logic/world_view.hpp"
#include "oriel/jobs.hpp"
#include "track/pose.hpp"
#include "track/profile.hpp"

namespace oriel::viewer {

/// What the user can change while the window is open.
struct Settings : ViewerOptions {
  Profile profile;
  bool swap_eyes = false;
  bool by_hand = false;  ///< Even while there is a tracker.
  bool paused = false;
  bool show_panel = false;
  Orbit orbit;
};

/// How things stand in the room for one frame.
struct RoomState {
  vec2 monitor_m{0};
  Pane pane{};
  Size pixels;
  Viewpoint viewpoint;  ///< In the pane's frame.
  std::optional<KeyLight> face_light;
  Look head;                    ///< How the tracker says that it is turned.
  std::optional<vec2> pointer;  ///< If eyes follow it: from (0, 0) at the window's top left to (1, 1).
  double time_s = 0;
  bool right_eyes_turn = false;  ///< In sequential stereo.
};

/// The part of a window that shows the scene: all of it, unless the frame has a shape of its own.
[[nodiscard]] Rect scene_area(Size window, std::optional<float> aspect);

/// `adjusted` has what the user has changed of the scene. Its motion and keys move the viewpoint further.
[[nodiscard]] FrameRequest frame_request(const Settings& settings, const RoomState& now,
                                         const Scene::Impl& scene, Viewer adjusted, int revision);

/// Whether the eye changes for the next frame of a sequential pair. Shutter glasses change at every refresh,
/// shown or missed, so after one missed refresh the same eye is due again.
[[nodiscard]] bool eye_changes(double elapsed_s, double refresh_s);

}  // namespace oriel::viewer
