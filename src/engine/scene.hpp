#pragma once

#include "engine/sink.hpp"
#include "engine/source.hpp"
#include "oriel/scene.hpp"

// From a source to a sink: plan, prepare, and play.

namespace oriel {

struct Scene::Impl {
  ScenePlan plan;
  Keyframes keys;
  RenderContext context;
  std::unique_ptr<Drawable> drawable;

  [[nodiscard]] Effects effects_at(double time_s) const {
    return keys.effects_at(time_s, plan.options.effects);
  }

  /// The frame of the plan's own path and layout. `fps` counts only for motion blur.
  [[nodiscard]] Result<> draw(double time_s, double fps, const RenderTarget& frame,
                              const Monitor& monitor = {}, FramePass pass = FramePass::colour) const;
  /// What the plan's frames are drawn into.
  [[nodiscard]] RenderTarget make_frame() const {
    return context.make_target(plan.layout.frame, target_format(plan.pixels));
  }
  [[nodiscard]] Result<PassFrames> draw_passes(const Passes& wanted, double time_s, double fps,
                                               const Monitor& monitor = {}) const;
};

/// What these options ask of this source, before any format has had its say.
[[nodiscard]] Result<PixelFormat> wanted_pixels(const Source::Impl& source, const ColourOptions& options);

/// Requires options that the table of options has passed.
[[nodiscard]] Result<ScenePlan> plan_scene(const Source& source, const SceneOptions& options,
                                           const Context& context, const Monitor& monitor);

[[nodiscard]] Result<Scene> prepare_scene(const Source& source, const ScenePlan& plan, const Context& context,
                                          const Monitor& monitor);

/// When an output's frames are.
struct FrameTimes {
  double fps = 0;
  std::int64_t count = 1;
  double first_s = 0;
  double step_s = 0;
  bool as_source =
      false;  ///< In place of `count` even steps, a video's own frames up to the scene's duration.

  [[nodiscard]] double at(std::int64_t index) const { return first_s + static_cast<double>(index) * step_s; }
};

[[nodiscard]] FrameTimes clip_times(const ScenePlan& plan, double fps);

/// Draws each frame and hands it to the sink, in memory that does not grow with their number. The caller
/// finishes the sink, and may free the scene first.
[[nodiscard]] Result<> play(const Scene& scene, const FrameTimes& times, Sink& sink, const Monitor& monitor);

}  // namespace oriel
