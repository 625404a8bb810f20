#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "oriel/gaze.hpp"
#include "scene/light.hpp"
#include "view/screen_pose.hpp"
#include "view/shot.hpp"

namespace oriel {

/// Whoever is before the glass, and what they can change while they watch. Places are in the screen's frame.
struct Viewer {
  vec2 screen_m{0};  ///< The glass that the frame covers.
  /// Whom characters look at. It is not the camera's eye in a stereo pair, whose two views share one viewer.
  vec3 head_m{0, 0, default_viewing_distance_m};
  Look look;
  std::optional<KeyLight> light;  ///< Default: the scene's own.
  std::optional<vec2> pointer_m;  ///< Where the mouse is on the glass.
  float emphasis = 1;             ///< A factor on the strength of the depth.
  std::optional<float> focus;     ///< What lies on the glass, as `DepthScale::focus`. Default: as prepared.
  std::optional<GlassInRoom> in_room;  ///< Set if the screen has a pose.
};

/// All that one view of a frame depends on.
struct FrameState {
  Camera camera;
  double time_s = 0;
  float side = 0;             ///< From -0.5 for a rig's leftmost eye to 0.5 for its rightmost.
  Viewer viewer;              ///< It counts only in a window.
  bool from_outside = false;  ///< The camera is an onlooker's, and shows the scene as it stands in the room.
  bool shows_matte = false;   ///< The subject is white, and all else black.

  [[nodiscard]] WindowView window() const { return {.screen_m = viewer.screen_m, .eye_m = camera.eye_m}; }
};

/// The view through the glass from one of the viewer's eyes.
[[nodiscard]] inline FrameState seen_by(const Viewer& viewer, vec3 eye_m, double time_s) {
  Camera camera = window_camera({.screen_m = viewer.screen_m, .eye_m = eye_m});
  camera.look = viewer.look;
  return {.camera = camera, .time_s = time_s, .viewer = viewer};
}

/// The same view in another frame, which a rigid transform leads to.
[[nodiscard]] inline FrameState moved_by(const mat4& transform, FrameState state) {
  state.camera = moved_by(transform, state.camera);
  state.viewer.head_m = moved_by(transform, state.viewer.head_m);
  if (state.viewer.light) state.viewer.light->towards = mat3(transform) * state.viewer.light->towards;
  return state;
}

/// For drawing what is fixed in the room, and not to the glass.
[[nodiscard]] inline FrameState seen_in_room(const FrameState& state) {
  return state.viewer.in_room ? moved_by(state.viewer.in_room->room_from_screen, state) : state;
}

/// What eyes look at. Where there is no mouse, the viewer stands in for it.
[[nodiscard]] inline vec3 gaze_target_m(const GazeOptions& options, const Viewer& viewer) {
  // The pointer is held a little off the glass, or eyes just behind it would squint.
  if (options.target == GazeTarget::mouse && viewer.pointer_m)
    return {*viewer.pointer_m, 0.5f * viewer.screen_m.y};
  return options.target == GazeTarget::point ? vector_of(options.point_m) : viewer.head_m;
}

/// The camera at every moment of a scene.
struct CameraPath {
  std::function<FrameState(double time_s, float side)> at;
  double duration_s = 0;
  bool moves = false;
  bool shows_end = false;  ///< A clip has a frame at the very end. That of a loop would repeat its first.
  /// States that between them see all that the path does. With none, the eye may go anywhere.
  std::vector<FrameState> extremes;
};

}  // namespace oriel
