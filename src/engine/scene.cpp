#include "engine/scene.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "engine/movement.hpp"
#include "engine/overlay_placement.hpp"
#include "engine/retrace.hpp"
#include "engine/window_plan.hpp"
#include "scene/colour_space.hpp"
#include "scene/pixels.hpp"

namespace oriel {
namespace {

std::optional<double> time_of_frame(const Scene::Impl& scene, const FrameTimes& times, std::int64_t index) {
  if (!times.as_source || index == 0)
    return index < times.count ? std::optional(times.at(index)) : std::nullopt;
  const std::optional<double> next_s = scene.drawable->playhead->next_frame_s();
  return next_s < scene.plan.options.duration_s.value_or(INFINITY) ? next_s : std::nullopt;
}

/// Lays the greys over black.
void make_opaque(ImageView<Rgba16> greys) {
  parallel_for(greys.height(), [&](int y) {
    for (Rgba16& grey : std::span(greys.row(y), greys.width()))
      grey = pixel_of<Rgba16>({vec3(levels_of(grey)) * levels_of(grey).a, 1});
  });
}

}  // namespace

std::string_view Source::kind() const { return impl_->info.kind; }
Size Source::size() const { return impl_->info.size; }
float Source::fov_deg() const { return impl_->info.fov_deg; }
ImageView<const float> Source::inverse_depth() const { return impl_->inverse_depth(); }

Result<> Source::Impl::plan(ScenePlan& plan, const Context& /*context*/, const Monitor& monitor) const {
  return plan_window(plan, 0, monitor);
}

Scene::Scene(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Scene::Scene(Scene&&) noexcept = default;
Scene& Scene::operator=(Scene&&) noexcept = default;
Scene::~Scene() = default;

Size Scene::size() const { return impl_->plan.layout.frame; }
double Scene::duration_s() const { return impl_->plan.path.duration_s; }
PixelFormat Scene::pixel_format() const { return impl_->plan.pixels; }

Result<> Scene::Impl::draw(double time_s, double fps, const RenderTarget& frame, const Monitor& monitor,
                           FramePass pass) const {
  const auto state_at = [&](float side, float frames) { return plan.path.at(time_s + frames / fps, side); };
  return draw_frame(context, *drawable, plan.layout, effects_at(time_s), state_at, frame, monitor, pass);
}

Result<PassFrames> Scene::Impl::draw_passes(const Passes& wanted, double time_s, double fps,
                                            const Monitor& monitor) const {
  const auto blank = [&](bool alpha) {
    return context.make_host_target(
        plan.layout.frame, target_format({.space = ColourSpace::linear, .bits = 16, .alpha = alpha}));
  };
  const auto greys = [&](FramePass pass, bool alpha) -> Result<RenderTarget> {
    RenderTarget frame = blank(alpha);
    ORIEL_CHECK(draw(time_s, fps, frame, monitor, pass));
    if (alpha) make_opaque(frame.colour<Rgba16>());
    return frame;
  };
  PassFrames passes;
  if (wanted.depth) {
    ORIEL_TRY(passes.depth, greys(FramePass::depth, false));
    const DepthScale scale = drawable->depth_scale(plan.path.at(time_s, 0));
    passes.range = {.farthest = scale.range.farthest + scale.zero,
                    .nearest = scale.range.nearest + scale.zero};
  }
  if (wanted.matte && !plan.source.traits.is_photo()) {
    passes.matte = blank(false);
    const ImageView<Rgba16> black = passes.matte->colour<Rgba16>();
    for (int y = 0; y < black.height(); ++y) std::fill_n(black.row(y), black.width(), Rgba16{.a = 65535});
  } else if (wanted.matte) {
    ORIEL_TRY(passes.matte, greys(FramePass::matte, plan.pixels.alpha));
  }
  return passes;
}

Result<PixelFormat> wanted_pixels(const Source::Impl& source, const ColourOptions& options) {
  constexpr std::array named{ColourSpace::srgb, ColourSpace::p3, ColourSpace::pq, ColourSpace::hlg};
  constexpr int least_hdr_bits = 10;
  const bool keeps = options.space == OutputColour::keep;
  ORIEL_TRY(PixelFormat pixels,
            keeps ? source.own_pixels() : PixelFormat{.space = named.at(std::to_underlying(options.space))});
  pixels.alpha = options.alpha && source.info.traits.has_alpha();
  pixels.bits = options.bits.value_or(std::max(pixels.bits, is_hdr(pixels.space) ? least_hdr_bits : 0));
  if (!is_hdr(pixels.space) || pixels.bits >= least_hdr_bits) return pixels;
  if (!keeps) return fail(Errc::bad_option, "HDR would show bands in 8 bits; leave out --bits");
  pixels.space = ColourSpace::p3;
  return pixels;
}

Result<ScenePlan> plan_scene(const Source& source, const SceneOptions& options, const Context& context,
                             const Monitor& monitor) {
  ScenePlan plan{.source = source.impl().info, .options = options};
  for (const Overlay& overlay : options.overlays)
    if (!overlay.picture.empty()) plan.source.files.push_back(overlay.picture);
  ORIEL_TRY(plan.pixels, wanted_pixels(source.impl(), options.colour));
  ORIEL_CHECK(source.impl().plan(plan, context, monitor));
  return plan;
}

Result<Scene> prepare_scene(const Source& source, const ScenePlan& plan, const Context& context,
                            const Monitor& monitor) {
  auto scene = std::make_unique<Scene::Impl>(plan, keyframes_of(plan.options));
  ORIEL_TRY(scene->drawable, source.impl().prepare(plan, context, monitor));
  ORIEL_TRY(scene->context, render_context(context, plan.options.backend));
  ORIEL_CHECK(place_overlays(source, plan, *scene->drawable, context, monitor));
  return Scene(std::move(scene));
}

FrameTimes clip_times(const ScenePlan& plan, double fps) {
  const double frames = plan.path.duration_s * fps;
  FrameTimes times{.fps = fps, .count = std::max<std::int64_t>(1, std::llround(frames)), .step_s = 1 / fps};
  if (const std::optional<Timeline>& video = plan.source.timeline) {
    // Its length is rounded, so the last quarter of a frame does not count.
    times.count =
        std::max<std::int64_t>(1, std::llround(std::ceil(frames - std::min(1.0, fps / video->fps) / 4)));
  } else if (plan.path.shows_end) {
    times.count = std::llround(frames) + 1;
  } else {
    // A loop is stretched to a whole number of frames.
    times.step_s = plan.path.duration_s / static_cast<double>(times.count);
  }
  return times;
}

Result<> play(const Scene& scene, const FrameTimes& times, Sink& sink, const Monitor& monitor) {
  Retracer retracer(scene.impl(), times);
  for (std::int64_t index = 0; const auto time_s = time_of_frame(scene.impl(), times, index); ++index) {
    if (const Passes& wanted = scene.impl().plan.options.passes; wanted.depth || wanted.matte) {
      ORIEL_TRY(const PassFrames passes, scene.impl().draw_passes(wanted, *time_s, times.fps, monitor));
      ORIEL_CHECK(sink.write_passes(passes, *time_s));
    }
    ORIEL_CHECK(retracer.write(index, *time_s, sink, monitor));
  }
  return {};
}

}  // namespace oriel
