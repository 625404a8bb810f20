#include "engine/overlay_placement.hpp"

#include <algorithm>

#include "core/arguments.hpp"
#include "core/formatted.hpp"
#include "engine/movement.hpp"
#include "engine/window_plan.hpp"
#include "prepare/sheet.hpp"
#include "prepare/subject_region.hpp"
#include "render/transfer.hpp"

namespace oriel {
namespace {

// Sizes and places are shares of the frame.
constexpr float usual_font_size = 0.2f;
constexpr float usual_picture_height = 0.3f;
constexpr vec2 roomiest_overlay{0.8f, 0.5f};
constexpr float safe_margin = 0.04f;
constexpr float lower_third = 0.8f;
/// A letter can be read with this much of it hidden, and hardly with the second.
constexpr float tasteful_hiding = 0.3f;
constexpr float most_hiding = 0.6f;
/// Of the range of depth: the gap between what stands in front and what it covers.
constexpr float front_gap = 0.03f;
/// White letters are lost against what is paler than this level, once it takes that share of their box.
constexpr float pale_level = 190;
constexpr float least_pale_share = 0.04f;
constexpr Rgba8 white_letters{.r = 255, .g = 255, .b = 255, .a = 255};
constexpr Rgba8 amber_letters{.r = 255, .g = 200, .b = 40, .a = 255};
constexpr Rgba8 dark_letters{.r = 24, .g = 24, .b = 28, .a = 255};

/// Texels to a pixel. One bilinear tap is then about as sharp as a pixel's own area.
constexpr float overlay_density = 1.5f;
constexpr float longest_overlay_px = 8192;
constexpr float trial_font_px = 24;
constexpr int stage_side_px = 480;
/// On a whole sphere, sizes count as in this view.
constexpr float sphere_stage_fov_deg = 90;
constexpr float sphere_stage_aspect = 16.0f / 9;

/// The scene as the resting camera sees it.
struct Stage {
  FacingPlane plane;
  Image<Rgba8> colour;
  Image<float> inverse_distance;  ///< Of the facing plane through what each pixel shows.
  DepthScale scale;
  float height_px = 0;  ///< The pixels that the height of its frame takes in the output.

  /// The pixels under a box, of which there is at least one.
  [[nodiscard]] Rect under(vec2 centre, vec2 size) const {
    const vec2 extent = extent_of(colour.size());
    const Point first = texel_near(colour.size(), (centre - size / 2.0f) * extent);
    const Point last = texel_near(colour.size(), (centre + size / 2.0f) * extent - 1.0f);
    return {first.x, first.y, std::max(1, last.x - first.x + 1), std::max(1, last.y - first.y + 1)};
  }
};

bool is_whole_sphere(const ScenePlan& plan) {
  return plan.path.at(0, 0).camera.projection == Projection::equirect;
}

/// `at` counts only on a whole sphere, where it says which way to look.
FrameState resting_state(const ScenePlan& plan, double time_s, vec2 at) {
  FrameState state = plan.path.at(time_s, 0);
  const Size frame = plan.layout.picture;
  if (plan.in_window) {
    state.viewer.head_m = {0, 0, viewing_distance_m(plan.options)};
    return seen_by(state.viewer, state.viewer.head_m, time_s);
  }
  if (plan.source.traits.flat) {
    View view = view_of(state.camera, frame);
    view.eye_m = vec3(0);
    state.camera = camera_of(view, frame);
  } else if (is_whole_sphere(plan)) {
    const vec2 deg =
        glm::degrees(angles_of(ray_through(state.camera, frame, at * extent_of(frame) - 0.5f).direction));
    state.camera = {.look = {.yaw_deg = deg.x, .pitch_deg = deg.y},
                    .fov_deg = sphere_stage_fov_deg,
                    .aspect = sphere_stage_aspect,
                    .inverse_focus = state.camera.inverse_focus};
  } else {
    state.camera.eye_m = vec3(0);
    state.camera.eye_offset_m = 0;
  }
  return state;
}

Result<Stage> stage_of(const ScenePlan& plan, Drawable& drawable, const FrameState& state) {
  const Size frame = plan.drawn_size();
  const SourceTraits& traits = plan.source.traits;
  Stage stage{.scale = drawable.depth_scale(state), .height_px = static_cast<float>(frame.height)};
  FacingPlane& plane = stage.plane;
  ORIEL_TRY(plane.rest, drawable.camera_in_scene(state, frame));
  plane.rest.aspect = plane.rest.aspect.value_or(extent_of(frame).x / extent_of(frame).y);
  plane.measure = traits.flat     ? DepthMeasure::along_photo
                  : traits.sphere ? DepthMeasure::from_centre
                                  : DepthMeasure::along_view;
  if (is_whole_sphere(plan))
    stage.height_px = 2 * half_tangents(plane.rest, frame).y * grid_of(frame).px_per_rad.x;

  const Size size = size_in_shape({*plane.rest.aspect, 1}, stage_side_px);
  stage.colour = Image<Rgba8>(size);
  stage.inverse_distance = Image<float>(size);
  ORIEL_CHECK(drawable.draw(state, {stage.colour, stage.inverse_distance}));
  // A picture gives its own levels, where a model gives the sRGB that it is asked for.
  if (const ColourSpace space = plan.pixels.space; is_hdr(space) && traits.depth_map) {
    const Transfer& srgb = Transfer::of(ColourSpace::srgb);
    for (Rgba8& pixel : stage.colour.pixels()) srgb.store(Transfer::of(space).light(pixel), pixel);
  }
  const PlaneInView unit({.rest = plane.rest, .measure = plane.measure, .inverse_distance = 1}, plane.rest,
                         size);
  parallel_texels(size, [&](Point p) { at(stage.inverse_distance, p) /= unit.at(p).value_or(vec3(1)).z; });
  return stage;
}

/// How much is hidden of the part, about a letter wide, that is hidden most.
float worst_hiding(const Stage& stage, Rect area, float inverse_distance) {
  const int letter_px = std::clamp(area.height * 2 / 3, 1, area.width);
  std::vector<int> hidden(area.width + 1);
  int worst = 0;
  for (int x = 0; x < area.width; ++x) {
    hidden[x + 1] = hidden[x];
    for (int y = 0; y < area.height; ++y)
      hidden[x + 1] += stage.inverse_distance(area.x + x, area.y + y) > inverse_distance ? 1 : 0;
    worst = std::max(worst, hidden[x + 1] - hidden[std::max(0, x + 1 - letter_px)]);
  }
  return static_cast<float>(worst) / static_cast<float>(letter_px * area.height);
}

/// Lowers it from the top, past any ceiling, until the scene begins to hide it or it is in the middle.
vec2 place_to_peek(const Stage& stage, vec2 size, float inverse_distance) {
  constexpr float step = 0.005f;
  const vec2 top(0.5f, std::min(0.5f, safe_margin + size.y / 2));
  bool was_clear = false;
  vec2 centre = top;
  for (auto left = static_cast<int>((0.5f - top.y) / step); left > 0; --left, centre.y += step) {
    const bool is_clear = worst_hiding(stage, stage.under(centre, size), inverse_distance) < tasteful_hiding;
    if (was_clear && !is_clear) break;
    was_clear = is_clear;
  }
  return was_clear ? centre : top;
}

/// The share of its size at which it has room above the subject, or else half.
float shrink_to_peek(const Stage& stage, vec2 size, float inverse_distance) {
  constexpr float roomy_hiding = 1.2f * tasteful_hiding;
  for (const float share : {1.0f, 0.9f, 0.8f, 0.7f, 0.6f}) {
    const vec2 centre = place_to_peek(stage, share * size, inverse_distance);
    if (worst_hiding(stage, stage.under(centre, share * size), inverse_distance) <= roomy_hiding)
      return share;
  }
  return 0.5f;
}

/// No farther than the focus plane, so that over a distant view it is still sharp and clear of fog.
float plane_in_front(const Stage& stage, vec2 centre, vec2 size) {
  const ImageView<const float> covered =
      stage.inverse_distance.view().crop(stage.under(centre, size + 2 * safe_margin));
  const float nearest = summarise(covered).all.nearest;
  return std::max(stage.scale.focus,
                  nearest + front_gap * std::max(stage.scale.range.span(), 0.01f * nearest));
}

/// Letters must stand out from what hides them, as well as from their ground.
Rgba8 legible_colour(const Stage& stage, const PlacedOverlay& placed) {
  constexpr float light_ground = 160;
  const Rect area = stage.under(placed.centre, placed.size);
  float excess = 0;
  float pale = 0;
  for (int y = area.y; y < area.y + area.height; ++y) {
    for (int x = area.x; x < area.x + area.width; ++x) {
      const float level = glm::dot(rgb(stage.colour(x, y)), vec3(0.25f, 0.65f, 0.1f));
      if (level > pale_level) pale += 1;
      if (stage.inverse_distance(x, y) <= placed.plane.inverse_distance) excess += level - light_ground;
    }
  }
  if (excess > 0) return dark_letters;
  return pale > least_pale_share * static_cast<float>(area.size().area()) ? amber_letters : white_letters;
}

/// Weighed by alpha, so that what is transparent lends no colour.
Image<Rgba8> halved_artwork(const Image<Rgba8>& picture) {
  Image<Rgba8> half({.width = (picture.width() + 1) / 2, .height = (picture.height() + 1) / 2});
  parallel_texels(half.size(), [&](Point p) {
    glm::vec4 sum(0);
    for (int i = 0; i < 4; ++i) {
      const Rgba8 texel = at(picture, clamped(picture.size(), 2 * p + Point(i % 2, i / 2)));
      sum += static_cast<float>(texel.a) * glm::vec4(rgb(texel), 1);
    }
    at(half, p) = to_texel(vec3(sum) / std::max(sum.a, 1.0f), to_level(sum.a / 4));
  });
  return half;
}

/// Of a picture whose height is a share of a frame with that aspect.
vec2 shares_taken(Size picture, float height, float aspect) {
  return height * vec2(extent_of(picture).x / extent_of(picture).y / aspect, 1);
}

/// In a frame of another shape than the photo's it keeps its own, and its place between the margins.
Overlay pinned_in_frame(Overlay pinned, Size photo, Size frame) {
  const auto aspect_of = [](Size size) { return extent_of(size).x / extent_of(size).y; };
  const vec2 before = shares_taken(pinned.pixels->size(), *pinned.size, aspect_of(photo));
  pinned.size = *pinned.size * std::min(1.0f, aspect_of(frame) / aspect_of(photo));
  const vec2 after = shares_taken(pinned.pixels->size(), *pinned.size, aspect_of(frame));
  const vec2 at = 0.5f + (vector_of(*pinned.at) - 0.5f) * (1.0f - after + 1e-4f) / (1.0f - before + 1e-4f);
  pinned.at = {at.x, at.y};
  return pinned;
}

struct OverlayPlacer {
  const Source& source;
  const ScenePlan& plan;
  Drawable& drawable;
  const Context& context;
  const Monitor& monitor;
  const Overlay& overlay;

  [[nodiscard]] std::string name() const {
    if (overlay.text.empty()) return overlay.picture.empty() ? "an overlay" : utf8(overlay.picture);
    return formatted("the title \"{}\"", overlay.text.substr(0, overlay.text.find_first_of("\r\n")));
  }

  [[nodiscard]] bool is_live() const {
    return plan.in_window && plan.path.extremes.empty() && !plan.options.window.trace;
  }

  [[nodiscard]] OverlayTimes times() const {
    if (is_still(plan.source, plan.options) && !plan.options.time_s && !is_live()) return {};
    OverlayTimes made{.fade_in_s = overlay.fade_in_s, .fade_out_s = overlay.fade_out_s};
    // Without a limit it also shows while the shutter is open before the first frame, and after the last.
    if (overlay.start_s > 0 || overlay.fade_in_s > 0) made.start_s = overlay.start_s;
    if (overlay.end_s || (overlay.fade_out_s > 0 && !is_live()))
      made.end_s = overlay.end_s.value_or(plan.path.duration_s);
    return made;
  }

  [[nodiscard]] Result<Image<Rgba8>> picture(const Overlay& drawn, float font_px) const {
    if (drawn.pixels) {
      ORIEL_CHECK(check_pixels("overlay", drawn.pixels->view()));
      return drawn.pixels->clone();
    }
    if (source.media() == nullptr)
      return fail(Errc::bad_option, "{} needs a source from load; with make_photo, give its pixels", name());
    return drawn.text.empty() ? source.media()->read_artwork(drawn.picture)
                              : source.media()->draw_text(drawn, font_px);
  }

  [[nodiscard]] Result<float> plane_behind_subject(const Stage& stage) const {
    ORIEL_TRY(const std::optional<float> known, source.impl().behind_subject(plan.options, context));
    if (known) return std::max(0.0f, *known - stage.scale.zero);
    const Subject subject = find_subject(stage.inverse_distance, stage.colour);
    return find_subject_region(stage.inverse_distance, stage.colour, subject).behind;
  }

  /// Sets the centre and the distance of one that has a size, which it may reduce.
  [[nodiscard]] Result<> stand(const Stage& stage, PlacedOverlay& placed) const {
    const std::optional<vec2> at = is_whole_sphere(plan) && !placed.on_frame && overlay.at
                                       ? std::optional(vec2(0.5f))
                                       : vector_of(overlay.at);
    float& inverse_distance = placed.plane.inverse_distance;
    if (overlay.stand.value_or(Stand::behind_subject) == Stand::behind_subject) {
      ORIEL_TRY(inverse_distance, overlay.distance_m
                                      ? std::max(0.0f, 1 / *overlay.distance_m - stage.scale.zero)
                                      : plane_behind_subject(stage));
      // What lies in the very plane must not show through in specks.
      inverse_distance += 1e-4f * stage.scale.range.nearest;
      const vec2 full_size = placed.size;
      if (!at && !overlay.size) placed.size *= shrink_to_peek(stage, placed.size, inverse_distance);
      placed.centre = at ? *at : place_to_peek(stage, placed.size, inverse_distance);
      if (worst_hiding(stage, stage.under(placed.centre, placed.size), inverse_distance) <= most_hiding)
        return {};
      if (overlay.stand || overlay.distance_m) {
        monitor.warn(
            formatted("some of {} is hidden by what is nearer; move it, or bring it forward", name()));
        return {};
      }
      placed.size = full_size;
      monitor.note(formatted("{} stands in front, since the subject would hide too much of it", name()));
    }
    placed.centre = at.value_or(vec2(0.5f, std::min(lower_third, 1 - safe_margin - placed.size.y / 2)));
    inverse_distance = placed.on_frame ? INFINITY : plane_in_front(stage, placed.centre, placed.size);
    return {};
  }

  /// Draws the text again at its true size, in place of its trial.
  [[nodiscard]] Result<> letter(const Stage& stage, float font_size, PlacedOverlay& placed) const {
    const float longest_px = static_cast<float>(std::max(placed.picture.width(), placed.picture.height()));
    const float font_px = std::clamp(overlay_density * font_size * stage.height_px, 1.0f,
                                     std::max(1.0f, trial_font_px * longest_overlay_px / longest_px));
    Overlay coloured = overlay;
    if (!overlay.colour) coloured.colour = legible_colour(stage, placed);
    ORIEL_TRY(placed.picture, picture(coloured, font_px));
    const float height = font_size * static_cast<float>(placed.picture.height()) / font_px;
    placed.size = shares_taken(placed.picture.size(), height, *placed.plane.rest.aspect);
    return {};
  }

  [[nodiscard]] Result<> place() const {
    PlacedOverlay placed{
        .on_frame = overlay.stand == Stand::on_frame, .opacity = overlay.opacity, .times = times()};
    if (placed.on_frame && is_whole_sphere(plan))
      return fail(Errc::bad_option, "{} cannot be on the frame of a whole sphere; give it a distance",
                  name());
    ORIEL_TRY(placed.picture, picture(overlay, trial_font_px));
    const double duration_s = plan.path.duration_s;
    const double start_s = std::max(0.0, placed.times.start_s);
    if (start_s >= duration_s && !is_live() && !plan.options.time_s) {
      monitor.warn(formatted("{} starts after the end of its clip or shot, so it is never seen", name()));
      return {};
    }
    if (plan.options.time_s && plan.source.timeline && *plan.options.time_s < start_s) return {};

    // A video is judged where the overlay begins, since going back means reading it again.
    if (drawable.playhead) ORIEL_CHECK(drawable.playhead->seek(start_s, monitor));
    const double middle_s = (start_s + std::min(placed.times.end_s, duration_s)) / 2;
    const vec2 at = vector_of(overlay.at).value_or(vec2(0.5f));
    ORIEL_TRY(const Stage stage, stage_of(plan, drawable, resting_state(plan, middle_s, at)));
    placed.plane = stage.plane;

    const bool is_text = !overlay.text.empty();
    const float heights = is_text ? static_cast<float>(placed.picture.height()) / trial_font_px : 1;
    const vec2 unit = shares_taken(placed.picture.size(), heights, *stage.plane.rest.aspect);
    const vec2 room = roomiest_overlay / unit;
    const float size =
        overlay.size.value_or(std::min({is_text ? usual_font_size : usual_picture_height, room.x, room.y}));
    placed.size = size * unit;
    ORIEL_CHECK(stand(stage, placed));
    if (is_text) ORIEL_CHECK(letter(stage, placed.size.y / unit.y, placed));
    while (static_cast<float>(placed.picture.height()) >
           std::max(1.0f, 2 * overlay_density * placed.size.y * stage.height_px))
      placed.picture = halved_artwork(placed.picture);
    drawable.animated |= std::isfinite(placed.times.start_s) || std::isfinite(placed.times.end_s);
    drawable.overlays.placed.push_back(std::move(placed));
    return {};
  }
};

}  // namespace

Result<> place_overlays(const Source& source, const ScenePlan& plan, Drawable& drawable,
                        const Context& context, const Monitor& monitor) {
  std::vector<Overlay> wanted;
  wanted.reserve(plan.source.pinned.size() + plan.options.overlays.size());
  for (const Overlay& pinned : plan.source.pinned)
    wanted.push_back(pinned_in_frame(pinned, plan.source.size, plan.layout.picture));
  wanted.append_range(plan.options.overlays);
  for (const Overlay& overlay : wanted) {
    if (monitor.cancelled()) return fail(Errc::cancelled, "stopped while the overlays were being placed");
    ORIEL_CHECK(OverlayPlacer{source, plan, drawable, context, monitor, overlay}.place());
  }
  std::ranges::stable_sort(drawable.overlays.placed, {},
                           [](const PlacedOverlay& placed) { return placed.plane.inverse_distance; });
  const LayeredImage* const layers = drawable.layers();
  drawable.overlays.over_layers =
      plan.options.method == Method::layers && layers != nullptr && !layers->tiles.empty();
  // Letters gain from a larger frame even where the picture has no more to give.
  if (!plan.options.overlays.empty()) drawable.sharpest_frame.reset();
  return {};
}

}  // namespace oriel
