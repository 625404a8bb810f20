#pragma once

#include <span>
#include <string>

#include "live/pose_source.hpp"
#include "logic/notices.hpp"
#include "logic/settings.hpp"

// Lines and words over the window's picture.

namespace oriel::viewer {

/// The monitor, the glass, the webcam if there is one, the eyes and the frustum.
void draw_world_lines(const Camera& camera, const RoomState& now, std::optional<vec3> webcam_m);

/// Rings the irises of a picture that is shown mirrored in `area`.
void draw_eye_marks(const CameraPicture& picture, Rect area);

/// In a box that is held to a corner or the middle of the window; `anchor` runs from (0, 0) to (1, 1).
void draw_caption(const char* name, vec2 anchor, std::span<const Notices::Line> lines);
void draw_caption(const char* name, vec2 anchor, const std::string& text);

/// The tracker's status, and where it finds the eyes.
[[nodiscard]] std::string describe(const TrackingReading& reading);

}  // namespace oriel::viewer
