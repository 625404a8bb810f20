#include "engine/overlays.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "engine/drawable.hpp"
#include "render/placard.hpp"

namespace oriel {
namespace {

Placard placard_of(const PlacedOverlay& overlay, const Camera& camera, Size frame, double time_s,
                   float sharp) {
  Placard placard{.picture = overlay.picture,
                  .opacity = overlay.opacity * overlay.times.shown_at(time_s),
                  .can_be_hidden = !overlay.on_frame};
  if (overlay.on_frame) {
    // It keeps its own shape in a window that changes.
    const float aspect = camera.aspect.value_or(extent_of(frame).x / extent_of(frame).y);
    const vec2 size = overlay.size * vec2(*overlay.plane.rest.aspect / aspect, 1);
    placard.seen_at = [=, centre = overlay.centre](vec2 pixel) {
      return vec3(((pixel + 0.5f) / extent_of(frame) - centre) / size + 0.5f, sharp);
    };
  } else {
    placard.seen_at = [&overlay, view = PlaneInView(overlay.plane, camera, frame)](vec2 pixel) {
      return view.at(pixel).transform(
          [&](vec3 seen) { return vec3((vec2(seen) - overlay.centre) / overlay.size + 0.5f, seen.z); });
    };
  }
  return placard;
}

}  // namespace

float OverlayTimes::shown_at(double time_s) const {
  if (time_s < start_s || time_s > end_s) return 0;
  const auto faded = [](double past_s, double fade_s) {
    return past_s >= fade_s ? 1.0 : glm::smoothstep(0.0, fade_s, past_s);
  };
  return static_cast<float>(faded(time_s - start_s, fade_in_s) * faded(end_s - time_s, fade_out_s));
}

Result<> draw_with_overlays(const RenderContext& context, Drawable& drawable, const FrameState& state,
                            float sharp, const RenderTarget& target) {
  const Overlays& overlays = drawable.overlays;
  if (overlays.placed.empty() || state.from_outside || state.shows_matte) return drawable.draw(state, target);
  const Size size = target.size();
  ORIEL_TRY(const Camera camera, drawable.camera_in_scene(state, size));
  std::vector<Placard> placards;
  for (const PlacedOverlay& overlay : overlays.placed)
    if (overlay.times.shown_at(state.time_s) > 0)
      placards.push_back(placard_of(overlay, camera, size, state.time_s, sharp));

  TargetFormat format = target.format();
  const bool lacks_depth =
      !format.depth && !overlays.over_layers && std::ranges::any_of(placards, &Placard::can_be_hidden);
  format.depth |= lacks_depth;
  const RenderTarget view = lacks_depth ? context.make_target(size, format) : target;
  ORIEL_CHECK(drawable.draw(state, view));
  std::optional<LayersInView> layers;
  if (overlays.over_layers)
    layers = {.scene = drawable.layers(), .view = scene_view(*drawable.layers(), view_of(camera, size))};
  for (const Placard& placard : placards) ORIEL_CHECK(draw_placard(context, placard, layers, view));
  return lacks_depth ? copy(view, target) : Result<>();
}

}  // namespace oriel
