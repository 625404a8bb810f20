#pragma once

#include <optional>

#include "oriel/jobs.hpp"
#include "view/screen_pose.hpp"

// Where a window is, in the desktop's pixels and in the room's metres.

namespace oriel::viewer {

/// What the window system says.
struct Desk {
  Rect window;                     ///< In the desktop's units, which need not be pixels.
  Rect display;                    ///< The one that holds most of the window, in the same units.
  Size pixels;                     ///< Of the window.
  std::optional<vec2> reported_m;  ///< The display's own claim to a size, which is often wrong.
  double refresh_s = 1 / 60.0;
};

/// The reported size, turned as the display now is, unless it cannot be true.
[[nodiscard]] std::optional<vec2> credible_size_m(const Desk& desk);

/// `told_m` turned as the display now is; or else the credible size; or else that of a usual monitor.
[[nodiscard]] vec2 monitor_size_m(const Desk& desk, std::optional<vec2> told_m);

/// The part of the monitor that the window takes.
struct Pane {
  vec2 size_m;
  vec3 centre_m;  ///< From the monitor's centre.
  std::optional<GlassInRoom>
      in_room;  ///< Set if the monitor has a pose. Without one, its frame is the room's.

  [[nodiscard]] mat4 room_from_pane() const {
    return in_room ? in_room->room_from_screen : room_from_screen(centre_m, {});
  }
};

/// For the part of a monitor whose centre is `centre_m` from the monitor's.
[[nodiscard]] std::optional<GlassInRoom> glass_of(const std::optional<ScreenPose>& pose, vec3 centre_m,
                                                  float viewing_distance_m);

[[nodiscard]] Pane pane_of(const Desk& desk, vec2 monitor_m);

/// The largest area in the shape of `content` that is centred in `frame`.
[[nodiscard]] Rect fitted(Size content, Size frame);

}  // namespace oriel::viewer
