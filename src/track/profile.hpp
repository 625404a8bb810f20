#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "oriel/eye_tracker.hpp"
#include "oriel/result.hpp"
#include "view/window.hpp"

namespace oriel {

inline constexpr std::array<std::pair<std::string_view, ViewerEye>, 4> viewer_eye_names{
    {{"right", ViewerEye::right},
     {"left", ViewerEye::left},
     {"centre", ViewerEye::centre},
     {"auto", ViewerEye::automatic}}};

[[nodiscard]] std::optional<ViewerEye> viewer_eye_called(std::string_view name);

/// With no angles the camera is upright and looks straight out of the screen.
struct Webcam {
  std::optional<vec3> offset_m;  ///< From the screen's centre. Default: just above its top edge.
  float fov_deg = 60;            ///< Across the width of its pictures.
  float tilt_deg = 0;            ///< Upwards; one on top of a monitor usually looks down.
  float pan_deg = 0;             ///< Towards the viewer's right.
  float roll_deg = 0;            ///< Clockwise, as the viewer sees the camera.

  bool operator==(const Webcam&) const = default;
};

inline constexpr float default_ipd_mm = 64;

/// A screen, its camera and who looks at it.
struct Profile {
  std::optional<vec2> screen_m;  ///< Of the whole monitor.
  Webcam camera;
  std::optional<float> ipd_mm = default_ipd_mm;  ///< Nothing: measure it from the irises.
  ViewerEye eye = ViewerEye::right;
  vec3 eye_offset_m{0};  ///< From the chosen eye to the viewpoint, along the screen's axes.
  float viewing_distance_m = default_viewing_distance_m;

  bool operator==(const Profile&) const = default;
};

/// The values that a profile or an option may hold.
struct Bounds {
  double least;
  double most;
};
inline constexpr Bounds screen_bounds_m{0.01, 100};
inline constexpr Bounds offset_bounds_m{-100, 100};
inline constexpr Bounds camera_fov_bounds_deg{5, 170};
inline constexpr Bounds camera_angle_bounds_deg{-180, 180};
inline constexpr Bounds ipd_bounds_mm{30, 150};
inline constexpr Bounds viewing_distance_bounds_m{0.05, 100};

/// The camera's offset, given or by default.
[[nodiscard]] vec3 camera_position_m(const Profile& profile);

/// Turns directions from the camera's frame, which is the screen's for a camera with no angles.
[[nodiscard]] mat3 screen_from_camera(const Webcam& camera);

/// The camera with the field of view and tilt that would have put the point between the eyes at the distance
/// and height of `true_m`, where tracking with `profile` put it at `seen_m`.
[[nodiscard]] Webcam calibrated_camera(const Profile& profile, vec3 seen_m, vec3 true_m);

/// `name` is for messages. What the text leaves out keeps its default.
[[nodiscard]] Result<Profile> parse_profile(std::string_view toml, std::string_view name);
[[nodiscard]] std::string format_profile(const Profile& profile);

}  // namespace oriel
