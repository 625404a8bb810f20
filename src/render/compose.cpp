#include "render/compose.hpp"

#include <glm/common.hpp>

#include "core/limits.hpp"
#include "render/effects/effects.hpp"
#include "render/gpu/device.hpp"
#include "render/layout/layout.hpp"

namespace oriel {
namespace {

bool has_effects(const Effects& effects, int sample_count) {
  return sample_count > 1 || effects.changes_a_still();
}

/// The two views of an anaglyph, one above the other.
Size eye_pair(Size frame) { return {.width = frame.width, .height = 2 * frame.height}; }

bool fits_on_gpu(const gpu::Device& device, const Layout& layout, const FrameSettings& settings,
                 TargetFormat format) {
  const auto fits = [&](Size size) { return RenderTarget::fits(device, size, format); };
  const Size sample = supersampled(layout.view, settings.effects.supersample);
  const bool plain = !has_effects(settings.effects, settings.shutter_samples) && !layout.tiles.back().depth &&
                     settings.pass != FramePass::depth;
  return fits(layout.anaglyph ? eye_pair(layout.frame) : layout.frame) && fits(layout.view) &&
         (plain || (RenderTarget::fits(device, sample, format.with_depth(true)) &&
                    device.can_bind(layout.view.area() * gpu_light_bytes)));
}

/// Every target that it makes or is given is where `context` puts them.
struct Compositor {
  RenderContext context;
  const Layout& layout;
  const FrameSettings& settings;
  const DrawView& draw;

  [[nodiscard]] Result<> draw_frame(const RenderTarget& frame) const {
    if (!layout.anaglyph) {
      for (const Tile& tile : layout.tiles) ORIEL_CHECK(draw_tile(tile, frame.crop(tile.area)));
      return {};
    }
    const auto [width, height] = frame.size();
    const RenderTarget eyes = context.make_target(eye_pair(frame.size()), frame.format());
    ORIEL_CHECK(draw_tile(layout.tiles.front(), eyes.crop({0, 0, width, height})));
    ORIEL_CHECK(draw_tile(layout.tiles.back(), eyes.crop({0, height, width, height})));
    return mix_anaglyph(eyes, frame);
  }

  [[nodiscard]] Result<> draw_tile(const Tile& tile, const RenderTarget& target) const {
    // A view that is drawn much smaller than it was prepared for would alias.
    constexpr float least_scale = 0.9f;
    const vec2 scale = extent_of(target.size()) / extent_of(layout.view);
    const bool squeezed = std::min(scale.x, scale.y) < least_scale;
    const RenderTarget canvas = squeezed ? context.make_target(layout.view, target.format()) : target;

    const auto [width, height] = canvas.size();
    const glm::ivec2 size(
        glm::max(glm::round(extent_of(layout.picture) / extent_of(layout.view) * vec2(width, height)), 1.0f));
    // On even pixels, so that a video's colour does not bleed across the edge.
    const Rect picture{(width - size.x) / 4 * 2, (height - size.y) / 4 * 2, size.x, size.y};
    const RenderTarget inset = canvas.crop(picture);
    const bool has_ground = picture.size() != canvas.size();
    const std::optional<Rgba8> ground = ground_of(tile, canvas.format());
    const bool ground_first = has_ground && !ground && settings.draw_bare;
    if (ground_first) {
      const Compositor bare{context, layout, settings, settings.draw_bare};
      ORIEL_CHECK(bare.draw_colour(tile.side, inset));
      ORIEL_CHECK(fill_ground(context, canvas, picture, ground));
    }
    ORIEL_CHECK(tile.depth || settings.pass == FramePass::depth ? draw_depth(tile.side, inset)
                                                                : draw_colour(tile.side, inset));
    if (has_ground && !ground_first) ORIEL_CHECK(fill_ground(context, canvas, picture, ground));
    return squeezed ? resample(canvas, target) : Result<>();
  }

  [[nodiscard]] std::optional<Rgba8> ground_of(const Tile& tile, TargetFormat format) const {
    if (tile.depth || settings.pass != FramePass::colour) return Rgba8{.a = 255};
    if (const std::optional<Rgba8>& ground = layout.ground)
      return Rgba8{ground->r, ground->g, ground->b, 255};
    return format.alpha ? std::optional(Rgba8{}) : std::nullopt;
  }

  [[nodiscard]] Result<> draw_colour(float side, const RenderTarget& target) const {
    const int count = settings.shutter_samples;
    if (!has_effects(settings.effects, count)) return draw(side, 0, target);
    if (target.format().depth) ORIEL_CHECK(draw(side, 0, target));
    return with_effects(settings.effects, count, target, [&](int index, const RenderTarget& sample) {
      return draw(side, shutter_offset(settings.effects, index, count), sample);
    });
  }

  [[nodiscard]] Result<> draw_depth(float side, const RenderTarget& target) const {
    const auto draw_greys = [&](int /*index*/, const RenderTarget& greys) {
      const RenderTarget drawn = context.make_target(greys.size(), {.depth = true});
      return draw(side, 0, drawn).and_then([&] { return show_depth(drawn, settings.depth, greys); });
    };
    // Only the lens moves things, and the depth must move with them.
    const Effects lens{.distortion = settings.effects.distortion};
    if (lens.distortion == 0 || target.format().depth) ORIEL_CHECK(draw_greys(0, target));
    return lens.distortion == 0 ? Result<>() : with_effects(lens, 1, target, draw_greys);
  }

  [[nodiscard]] Result<> with_effects(
      const Effects& effects, int count, const RenderTarget& target,
      const std::function<Result<>(int, const RenderTarget&)>& draw_sample) const {
    const Size size = supersampled(target.size(), effects.supersample);
    if (size.area() > limits::output_area_px)
      return fail(Errc::too_large,
                  "--supersample {} would draw {}x{}, past the limit of {} MP; give a smaller one",
                  effects.supersample, size.width, size.height, limits::output_area_px / 1'000'000);
    const TargetFormat format = target.format();
    const RenderTarget sample = context.make_target(size, format.with_depth(effects.needs_depth()));
    // A single sample serves both passes of a frame with alpha.
    std::optional<int> drawn;
    EffectPass pass{.uniforms = effect_uniforms(effects, settings.depth, settings.inverse_focus, count,
                                                target.size(), settings.wraps, format.colour_space),
                    .sample_count = count,
                    .draw_sample =
                        [&](int index) {
                          return std::exchange(drawn, index) == index ? Result<>()
                                                                      : draw_sample(index, sample);
                        },
                    .sample = sample,
                    .output = target};
    const auto apply = [&](EffectPlane plane) {
      pass.uniforms.plane = plane;
      return target.on_gpu() ? effects_gpu(pass) : effects_simd(pass, *context.host_memory);
    };
    if (!format.alpha) return apply(EffectPlane::opaque);
    return apply(EffectPlane::coverage).and_then([&] { return apply(EffectPlane::covered); });
  }
};

}  // namespace

Result<> compose(const RenderContext& context, const Layout& layout, const FrameSettings& settings,
                 const DrawView& draw, const RenderTarget& frame) {
  assert(frame.size() == layout.frame);
  Compositor compositor{context, layout, settings, draw};
  if (context.device && !fits_on_gpu(*context.device, layout, settings, frame.format()))
    compositor.context.device.reset();
  if (frame.device() == compositor.context.device) return compositor.draw_frame(frame);
  const RenderTarget drawn = compositor.context.make_target(frame.size(), frame.format());
  return compositor.draw_frame(drawn).and_then([&] { return copy(drawn, frame); });
}

}  // namespace oriel
