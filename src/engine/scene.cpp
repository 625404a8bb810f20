#include "engine/scene.hpp"

#include <algorithm>
#include <cmath>

#include "engine/movement.hpp"
#include "engine/overlay_placement.hpp"
#include "engine/window_plan.hpp"

namespace oriel {
namespace {

std::optional<double> time_of_frame(const Scene::Impl& scene, const FrameTimes& times, std::int64_t index) {
  if (!times.as_source || index == 0)
    return index < times.count ? std::optional(times.first_s + static_cast<double>(index) * times.step_s)
                               : std::nullopt;
  const std::optional<double> next_s = scene.drawable->playhead->next_frame_s();
  return next_s < scene.plan.options.duration_s.value_or(INFINITY) ? next_s : std::nullopt;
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

Result<> Scene::Impl::draw(double time_s, double fps, const RenderTarget& frame,
                           const Monitor& monitor) const {
  const auto state_at = [&](float side, float frames) { return plan.path.at(time_s + frames / fps, side); };
  return draw_frame(context, *drawable, plan.layout, effects_at(time_s), state_at, frame, monitor);
}

Result<ScenePlan> plan_scene(const Source& source, const SceneOptions& options, const Context& context,
                             const Monitor& monitor) {
  ScenePlan plan{.source = source.impl().info, .options = options};
  for (const Overlay& overlay : options.overlays)
    if (!overlay.picture.empty()) plan.source.files.push_back(overlay.picture);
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
  for (std::int64_t index = 0; const auto time_s = time_of_frame(scene.impl(), times, index); ++index) {
    const RenderTarget frame = scene.impl().context.make_target(scene.size());
    ORIEL_CHECK(scene.impl().draw(*time_s, times.fps, frame, monitor));
    ORIEL_CHECK(sink.write(frame, *time_s));
  }
  return {};
}

}  // namespace oriel
