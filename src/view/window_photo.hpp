#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "view/shot.hpp"
#include "view/window.hpp"

// A photo set behind the glass. From the rest eye (0, 0, D) it covers the screen, and a pixel at distance z
// lies on its ray from there, D / (1 - s * (1 - focus / z)) along the axis, where s is the strength.
//
// The inverse of that is linear in 1 / z, so any window onto it is an ordinary `View` of the photo, and
// only differences of inverse depth matter. They are counted from the photo's farthest point and called
// relief. From there, every eye that can exist in the room has a view, however shallow the photo is.

namespace oriel {

/// At the default strength, a move of `budget_move_m` slides near against far by this share of the width.
inline constexpr float parallax_budget = 0.06f;

/// 15 cm at a desk. Those who stand farther off move farther, so there it is the same angle.
[[nodiscard]] inline float budget_move_m(float viewing_distance_m) {
  return 0.15f * std::max(1.0f, viewing_distance_m / default_viewing_distance_m);
}

struct PhotoInWindow {
  PhotoCamera photo;
  InverseDepthRange relief;  ///< Of the whole photo, so it starts at 0.
  float usual_span = 0;      ///< Of the relief, without stray pixels. 0 for a flat photo.
  float focus = 0;           ///< The relief that lies on the glass.
  float viewing_distance_m = default_viewing_distance_m;
  std::optional<float> gain_m;  ///< The strength times the focus distance. Default: what spends the budget.
  float emphasis = 1;           ///< A further factor on the strength.
  float farthest = 0;           ///< The inverse depth from which relief is counted.
  float zoom = 1;               ///< 1 just covers the glass.
  // With neither of these, the photo is centred.
  std::optional<vec2> crop_at;     ///< What lies in the middle of the glass, as far as the photo reaches.
  std::optional<Subject> subject;  ///< Without `crop_at`, glass of any shape keeps it in view.
};

/// The place in the photo, from (0, 0) to (1, 1), that lies in the middle of glass of this shape.
[[nodiscard]] vec2 shown_centre(const PhotoInWindow& placed, vec2 screen_m);

/// Fails with Errc::bad_option if the strength leaves the eye past the photo or the photo past infinity.
[[nodiscard]] Result<View> view_through(const PhotoInWindow& placed, const WindowView& window, Size frame);

/// The settings that set the photo on that glass as it stands now.
[[nodiscard]] KeyedWindow settings_of(const PhotoInWindow& placed, vec2 screen_m);

/// The glass in the shape of `frame` behind which the photo is as large as it is behind `screen_m`.
[[nodiscard]] vec2 reshaped_glass(vec2 screen_m, Size photo, Size frame);

/// Where a pixel of the photo stands in the room. What would be past infinity is only far away.
[[nodiscard]] vec3 place_in_room(const PhotoInWindow& placed, vec2 screen_m, vec2 photo_px, float relief);

/// How many widths of the glass near slides against far, for each metre that the eye moves.
[[nodiscard]] float parallax_per_m(const PhotoInWindow& placed, vec2 screen_m);

/// The eye itself while it is within the budget. Past that, an eye that slows smoothly to a stop.
[[nodiscard]] vec3 eased_eye(const PhotoInWindow& placed, const WindowView& window);

/// The same for one eye of a stereo pair. The head stops sooner, so that its eyes stay apart.
[[nodiscard]] vec3 eased_eye_of(const PhotoInWindow& placed, const WindowView& window, vec3 viewer_m);

/// The least zoom that hides the photo's borders from all of `eyes_m`. Fails as `view_through` does.
/// It stops short of cutting a head.
[[nodiscard]] Result<float> zoom_for_eyes(PhotoInWindow placed, vec2 screen_m, std::span<const vec3> eyes_m,
                                          ImageView<const float> relief);
/// The same for a head that keeps within the budget, on glass of any shape.
[[nodiscard]] Result<float> zoom_for_budget(const PhotoInWindow& placed, ImageView<const float> relief);

/// As `check_slide`, for eyes before the glass. Fails as `view_through` does too.
[[nodiscard]] Result<> check_eyes(const PhotoInWindow& placed, vec2 screen_m, std::span<const vec3> eyes_m,
                                  const Monitor& monitor);

/// What `eyes_m` can see. Fails as `view_through` does.
[[nodiscard]] Result<Coverage> coverage_for_eyes(const PhotoInWindow& placed, vec2 screen_m,
                                                 std::span<const vec3> eyes_m, Size frame);
/// What any eased eye can see, at any strength and focus and on glass of any shape, as sharp as `frame`
/// needs.
[[nodiscard]] Result<Coverage> coverage_for_budget(const PhotoInWindow& placed, Size frame);

/// The relief of the nearest surface on a ray. `relief` has any size and covers the photo.
[[nodiscard]] float relief_on(const EpipolarLine& ray, const PhotoInWindow& placed,
                              ImageView<const float> relief);

}  // namespace oriel
