#include "engine/drawable.hpp"

#include <algorithm>
#include <cmath>

namespace oriel {

int Drawable::count_shutter_samples(const StateAt& /*state_at*/, const Effects& effects,
                                    Size /*frame*/) const {
  constexpr float samples_a_frame = 12;
  return std::clamp(static_cast<int>(std::ceil(samples_a_frame * effects.motion_blur)), 1,
                    max_shutter_samples);
}

SavedView Drawable::saved_view(const FrameState& state, Size /*frame*/) const {
  const vec3 eye_m = state.camera.eye_m;
  return {.values = {{"x", eye_m.x}, {"y", eye_m.y}, {"z", eye_m.z}},
          .window = KeyedWindow{.screen_m = state.viewer.screen_m}};
}

Result<> draw_frame(const RenderContext& context, Drawable& drawable, const Layout& layout, Effects effects,
                    const StateAt& state_at, const RenderTarget& frame, const Monitor& monitor,
                    FramePass pass) {
  const FrameState middle = state_at(0, 0);
  if (drawable.playhead) ORIEL_CHECK(drawable.playhead->seek(middle.time_s, monitor));
  // Finding the scale may cost as much as posing a model.
  const bool uses_depth = effects.needs_depth() || layout.tiles.back().depth || pass == FramePass::depth;
  const DepthScale depth = uses_depth ? drawable.depth_scale(middle) : DepthScale();
  if (effects.sharp_at_m > 0) effects.sharp_at_m = 1 / std::max(1 / effects.sharp_at_m - depth.zero, 0.0f);
  // What moves or blurs the picture does the same to its matte.
  if (pass == FramePass::matte)
    effects = {.defocus = effects.defocus,
               .sharp_at_m = effects.sharp_at_m,
               .motion_blur = effects.motion_blur,
               .distortion = effects.distortion,
               .supersample = effects.supersample};

  FrameSettings settings{.effects = effects,
                         .shutter_samples = drawable.count_shutter_samples(state_at, effects, layout.picture),
                         .depth = depth.range,
                         .inverse_focus = depth.focus,
                         .wraps = middle.camera.projection == Projection::equirect,
                         .pass = pass};
  if (!drawable.overlays.placed.empty())
    settings.draw_bare = [&](float side, float frames, const RenderTarget& target) {
      return drawable.draw(state_at(side, frames), target);
    };
  const float sharp = effects.sharp_at_m > 0 ? 1 / effects.sharp_at_m : depth.focus;
  const auto draw_view = [&](float side, float frames, const RenderTarget& target) {
    FrameState state = state_at(side, frames);
    state.shows_matte = pass == FramePass::matte;
    return draw_with_overlays(context, drawable, state, sharp, target);
  };
  return compose(context, layout, settings, draw_view, frame);
}

}  // namespace oriel
