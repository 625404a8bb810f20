#include "view/window_photo.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>

#include "view/composition.hpp"

namespace oriel {
namespace {

/// Leaning in and out has a budget of its own, at the corners, so that sitting far back does not use up the
/// sideways one.
constexpr float leaning_budget = 0.02f;
/// An eased eye stops at this much past its budget.
constexpr float overrun = 0.25f;

float gain_of(const PhotoInWindow& placed, vec2 screen_m) {
  if (placed.gain_m) return placed.emphasis * *placed.gain_m;
  if (placed.usual_span <= 0) return 0;
  return placed.emphasis * parallax_budget * screen_m.x /
         (budget_move_m(placed.viewing_distance_m) * placed.usual_span);
}

/// On the glass, the length that one unit of the photo's tangent takes.
float metres_per_tangent(const PhotoInWindow& placed, vec2 screen_m) {
  const vec2 m_per_px = screen_m / extent_of(placed.photo.size);
  return placed.zoom * std::max(m_per_px.x, m_per_px.y) * placed.photo.lens.focal_px.x;
}

/// The photo's tangent in the middle of the glass.
vec2 shown_tangent(const PhotoInWindow& placed, vec2 screen_m) {
  return (shown_centre(placed, screen_m) - 0.5f) * extent_of(placed.photo.size) / placed.photo.lens.focal_px *
         vec2(1, -1);
}

/// The ray through q on the glass meets relief r in the photo at `q + (sideways_m + back * q) * gain * (r -
/// focus)`.
struct Departure {
  vec2 sideways_m;
  float back;
};

Departure departure_of(vec3 eye_m, float rest_m) {
  return {.sideways_m = vec2(eye_m) * rest_m / eye_m.z, .back = 1 - rest_m / eye_m.z};
}

/// The factor that leaves `spent` alone up to 1, and then bends it, with no kink, to 1 + `overrun`.
float easing_factor(float spent) {
  return spent <= 1 ? 1 : (1 + overrun * std::tanh((spent - 1) / overrun)) / spent;
}

/// `spare_m` of the sideways budget is kept back.
vec3 eased_within(const PhotoInWindow& placed, const WindowView& window, float spare_m) {
  const float widths_per_m = parallax_per_m(placed, window.screen_m);
  const float corner_m = glm::length(window.screen_m) / 2;
  const float budget = std::max(parallax_budget - spare_m * widths_per_m, 0.1f * parallax_budget);
  Departure moved = departure_of(window.eye_m, placed.viewing_distance_m);
  moved.sideways_m *= easing_factor(glm::length(moved.sideways_m) * widths_per_m / budget);
  moved.back *= easing_factor(std::abs(moved.back) * corner_m * widths_per_m / leaning_budget);
  return vec3(moved.sideways_m, placed.viewing_distance_m) / (1 - moved.back);
}

Result<std::vector<View>> views_through(const PhotoInWindow& placed, vec2 screen_m,
                                        std::span<const vec3> eyes_m, Size frame) {
  std::vector<View> views;
  for (const vec3 eye_m : eyes_m) {
    ORIEL_TRY(views.emplace_back(), view_through(placed, {.screen_m = screen_m, .eye_m = eye_m}, frame));
  }
  return views;
}

std::vector<vec3> ring_of_eyes(vec2 radii_m, float z_m) {
  constexpr int count = 16;
  std::vector<vec3> eyes_m;
  for (int i = 0; i < count; ++i) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(i) / count;
    eyes_m.emplace_back(radii_m * vec2(std::cos(angle), std::sin(angle)), z_m);
  }
  return eyes_m;
}

/// The budget is a share of the glass's width, so in the photo it is the same at any strength and size, and
/// glass in the photo's own shape sees the most.
struct WidestCase {
  PhotoInWindow placed;
  vec2 screen_m;
};

WidestCase widest_case(PhotoInWindow placed) {
  placed.gain_m.reset();
  placed.emphasis = 1;
  return {.placed = placed, .screen_m = extent_of(placed.photo.size) / extent_of(placed.photo.size).x};
}

/// The centres for glass in the photo's own shape that take in all that glass of any other shape shows.
std::vector<vec2> outermost_centres(const PhotoInWindow& placed) {
  PhotoBox shown{.least = vec2(1), .most = vec2(0)};
  for (int half_octaves = -6; half_octaves <= 6; ++half_octaves) {
    const vec2 screen_m =
        extent_of(placed.photo.size) * vec2(std::exp2(static_cast<float>(half_octaves) / 2), 1);
    const vec2 half = crop_size(placed.photo.size, screen_m, placed.zoom).share() / 2.0f;
    const vec2 centre = shown_centre(placed, screen_m);
    shown = {.least = glm::min(shown.least, centre - half), .most = glm::max(shown.most, centre + half)};
  }
  return {shown.least + 0.5f / placed.zoom, shown.most - 0.5f / placed.zoom};
}

}  // namespace

vec2 shown_centre(const PhotoInWindow& placed, vec2 screen_m) {
  const CropSize crop = crop_size(placed.photo.size, screen_m, placed.zoom);
  if (placed.crop_at) return within_photo(*placed.crop_at, crop);
  return placed.subject ? compose_crop(*placed.subject, crop).centre : vec2(0.5f);
}

Result<View> view_through(const PhotoInWindow& placed, const WindowView& window, Size frame) {
  const float gain_m = gain_of(placed, window.screen_m);
  const float tangent_m = metres_per_tangent(placed, window.screen_m);
  const Departure moved = departure_of(window.eye_m, placed.viewing_distance_m);
  // A view's slope is (E.xy + E.z t) / (1 + E.z focus) at the frame's tangent t. This solves for E.
  const vec2 middle = shown_tangent(placed, window.screen_m);
  const vec3 slope = gain_m * vec3(moved.sideways_m / tangent_m - moved.back * middle, moved.back);
  const vec2 focal_px = tangent_m * extent_of(frame) / window.screen_m;
  const float shrink = 1 - slope.z * placed.focus;
  const View view{.eye_m = slope / shrink,
                  .inverse_focus = placed.focus,
                  .lens = {.focal_px = focal_px,
                           .centre_px = centred_lens(frame, 1).centre_px - middle * focal_px * vec2(1, -1)}};
  if (shrink < least_spread || !check_view(view, placed.relief))
    return fail(
        Errc::bad_option,
        "the photo cannot be seen from {:.3g} m at this strength and focus; lower --strength, or bring "
        "--viewing-distance closer to the eye's",
        window.eye_m.z);
  return view;
}

KeyedWindow settings_of(const PhotoInWindow& placed, vec2 screen_m) {
  const float inverse_focus = std::max(placed.farthest + placed.focus, 1e-6f);
  const vec2 centre = shown_centre(placed, screen_m);
  return {.screen_m = screen_m,
          .viewing_distance_m = placed.viewing_distance_m,
          .strength = gain_of(placed, screen_m) * inverse_focus,
          .focus_m = 1 / inverse_focus,
          .zoom = placed.zoom,
          .crop_at = centre == vec2(0.5f) ? std::nullopt : std::optional(centre)};
}

vec2 reshaped_glass(vec2 screen_m, Size photo, Size frame) {
  return screen_m / crop_size(photo, screen_m).covering * crop_size(photo, extent_of(frame)).covering;
}

vec3 place_in_room(const PhotoInWindow& placed, vec2 screen_m, vec2 photo_px, float relief) {
  constexpr float farthest_in_distances = 20;
  const Lens& lens = placed.photo.lens;
  const vec2 glass_m =
      ((photo_px - lens.centre_px) / lens.focal_px * vec2(1, -1) - shown_tangent(placed, screen_m)) *
      metres_per_tangent(placed, screen_m);
  const float along =
      1 / std::max(1 + gain_of(placed, screen_m) * (relief - placed.focus), 1 / farthest_in_distances);
  return {glass_m * along, placed.viewing_distance_m * (1 - along)};
}

float parallax_per_m(const PhotoInWindow& placed, vec2 screen_m) {
  return gain_of(placed, screen_m) * placed.usual_span / screen_m.x;
}

vec3 eased_eye(const PhotoInWindow& placed, const WindowView& window) {
  return eased_within(placed, window, 0);
}

vec3 eased_eye_of(const PhotoInWindow& placed, const WindowView& window, vec3 viewer_m) {
  const vec3 aside_m = window.eye_m - viewer_m;
  if (aside_m == vec3(0)) return eased_eye(placed, window);
  const vec3 head_m =
      eased_within(placed, {.screen_m = window.screen_m, .eye_m = viewer_m}, glm::length(aside_m));
  return eased_eye(
      placed, {.screen_m = window.screen_m, .eye_m = head_m + aside_m * vec3(1, 1, head_m.z / viewer_m.z)});
}

Result<float> zoom_for_eyes(PhotoInWindow placed, vec2 screen_m, std::span<const vec3> eyes_m,
                            ImageView<const float> relief) {
  // Only its shape matters. Parallax is fixed on the glass, so it takes less of a photo that is enlarged.
  const Size frame = size_in_shape(screen_m, 4096);
  const float slack_px = unnoticed_margin * extent_of(placed.photo.size).x;
  const auto crop = [&] { return crop_size(placed.photo.size, screen_m, placed.zoom); };
  const float most_zoom =
      std::min(most_default_zoom, placed.subject ? most_zoom_keeping(*placed.subject, crop()) : INFINITY);
  for (int round = 0; round < 3; ++round) {
    // No zoom hides a border that the crop has gone right up to for the sake of a head.
    PhotoInWindow inside = placed;
    inside.crop_at = within_rim(shown_centre(placed, screen_m), crop());
    ORIEL_TRY(const std::vector<View> views, views_through(inside, screen_m, eyes_m, frame));
    placed.zoom = std::clamp(placed.zoom * zoom_to_hide_borders(views, frame, placed.photo, relief, slack_px),
                             1.0f, most_zoom);
  }
  return placed.zoom;
}

Result<float> zoom_for_budget(const PhotoInWindow& placed, ImageView<const float> relief) {
  // Heads move less up and down than across.
  const WidestCase widest = widest_case(placed);
  return zoom_for_eyes(
      widest.placed, widest.screen_m,
      ring_of_eyes(budget_move_m(placed.viewing_distance_m) * vec2(1, 0.5f), placed.viewing_distance_m),
      relief);
}

Result<> check_eyes(const PhotoInWindow& placed, vec2 screen_m, std::span<const vec3> eyes_m,
                    const Monitor& monitor) {
  ORIEL_TRY(const std::vector<View> views,
            views_through(placed, screen_m, eyes_m, size_in_shape(screen_m, 4096)));
  return check_slide(views, placed.photo, {.nearest = placed.usual_span}, monitor);
}

Result<Coverage> coverage_for_eyes(const PhotoInWindow& placed, vec2 screen_m, std::span<const vec3> eyes_m,
                                   Size frame) {
  ORIEL_TRY(const std::vector<View> views, views_through(placed, screen_m, eyes_m, frame));
  return coverage_of(views, frame, placed.photo, placed.relief);
}

Result<Coverage> coverage_for_budget(const PhotoInWindow& placed, Size frame) {
  WidestCase widest = widest_case(placed);
  const vec2 px_per_m = extent_of(frame) / widest.screen_m;
  const vec2 covering_px = glm::ceil(widest.screen_m * std::max(px_per_m.x, px_per_m.y));
  const Size covering{.width = static_cast<int>(covering_px.x), .height = static_cast<int>(covering_px.y)};

  std::vector<vec3> eyes_m;
  for (const float distances : {0.01f, 100.0f}) {
    const float z_m = distances * placed.viewing_distance_m;
    for (const vec3 far_out_m : ring_of_eyes(vec2(1000 * z_m), z_m))
      eyes_m.push_back(eased_eye(widest.placed, {.screen_m = widest.screen_m, .eye_m = far_out_m}));
  }
  std::vector<View> views;
  for (const vec2 centre : outermost_centres(placed))
    for (const float focus : {0.0f, placed.focus, std::min(placed.usual_span, placed.relief.nearest)}) {
      widest.placed.crop_at = centre;
      widest.placed.focus = focus;
      ORIEL_TRY(const std::vector<View> more,
                views_through(widest.placed, widest.screen_m, eyes_m, covering));
      views.insert(views.end(), more.begin(), more.end());
    }
  return coverage_of(views, covering, placed.photo, placed.relief);
}

float relief_on(const EpipolarLine& ray, const PhotoInWindow& placed, ImageView<const float> relief) {
  constexpr int steps = 512;
  const vec2 cells_per_px = extent_of(relief.size()) / extent_of(placed.photo.size);
  const float step = placed.relief.nearest / steps;
  float last_surface = 0;
  for (int i = steps; i >= 0; --i) {
    const float here = step * static_cast<float>(i);
    const vec2 cell =
        glm::clamp((ray.at(here) + 0.5f) * cells_per_px, vec2(0), extent_of(relief.size()) - 1.0f);
    const float surface = relief(static_cast<int>(cell.x), static_cast<int>(cell.y));
    // A ray that goes in by the side of a cliff has passed behind it, and sees what lay beside it.
    if (surface >= here)
      return surface - here > placed.relief.nearest / 16 && i < steps ? last_surface : surface;
    last_surface = surface;
  }
  return 0;
}

}  // namespace oriel
