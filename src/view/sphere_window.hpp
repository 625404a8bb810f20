#pragma once

#include "view/screen_pose.hpp"
#include "view/sphere.hpp"

namespace oriel {

inline constexpr float default_view_fov_deg = 90;  ///< On the frame's long side.

/// The horizontal angle of a view whose angle was not given. It is narrow enough that the first look, turned
/// by up to `yaw_deg` either way and leaning a little, sees only what a cropped panorama covers.
[[nodiscard]] float default_fov_deg(vec2 extent, const SpherePart& part = {}, float yaw_deg = 0);

/// How a panorama stands round a viewer who rests at its centre, in front of the glass.
struct SphereInWindow {
  float viewing_distance_m = default_viewing_distance_m;
  Look look;
  std::optional<float> fov_deg;  ///< From the rest position. Default: the glass's true angle.
  float strength = 1;            ///< Metres in the panorama to one of the viewer's.
  std::optional<float> reach_m;  ///< In the panorama. With it, movement eases to a stop there.
  /// With it the panorama is fixed in the room, at its true angle, so that it joins across screens.
  std::optional<GlassInRoom> in_room;
};

/// `viewer_m` is the point between the eyes, which is what is eased, so a stereo pair keeps its width.
[[nodiscard]] Camera view_through(const SphereInWindow& placed, const WindowView& window, vec3 viewer_m);

/// After the picture is dragged by a share of the frame's width, right and down. The view stays level, and
/// its centre stays on what the panorama covers.
[[nodiscard]] Look dragged(Look look, vec2 widths, float fov_deg, const SpherePart& part);

/// Ahead, or at the middle of a cropped panorama.
[[nodiscard]] Look first_look(const SpherePart& part);

}  // namespace oriel
