#include "engine/sequence.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "core/worker.hpp"
#include "render/transition/transition.hpp"

namespace oriel {
namespace {

/// Far less than a frame, and more than the error in a sum of times.
constexpr double time_slack_s = 1e-6;

double transition_between(const ShotLength* before, const ShotLength& shot) {
  const TransitionKind kind = shot.transition.kind.value_or(TransitionKind::dissolve);
  if (kind == TransitionKind::cut || (before == nullptr && kind != TransitionKind::dip)) return 0;
  const double shorter_s = std::min(shot.duration_s, (before != nullptr ? *before : shot).duration_s);
  const double wanted_s = shot.transition.duration_s.value_or(usual_transition_s(shorter_s));
  // A shot that runs out gives half of its time at most to each of its ends.
  return std::min({wanted_s, shot.duration_s / (shot.runs_out ? 2 : 1),
                   before != nullptr && before->runs_out ? before->duration_s / 2 : wanted_s});
}

/// In the place and the format of `frame`, but without depth.
RenderTarget target_beside(const RenderContext& context, const RenderTarget& frame, Size size) {
  const TargetFormat format = frame.format().with_depth(false);
  return frame.on_gpu() ? context.make_target(size, format) : context.make_host_target(size, format);
}

Result<> mix_colour(const RenderContext& context, Rgba8 colour, float share, const RenderTarget& frame) {
  const RenderTarget cell = target_beside(context, frame, {1, 1});
  ORIEL_CHECK(copy(ImageView(&colour, {1, 1}), cell));
  return mix_into(cell, even_mix(share), frame);
}

Result<> dissolve(const RenderContext& context, const DrawShot& leaving, const DrawShot& arriving,
                  MixRamp ramp, const RenderTarget& frame) {
  const RenderTarget over = target_beside(context, frame, frame.size());
  ORIEL_CHECK(leaving(frame));
  ORIEL_CHECK(arriving(over));
  return mix_into(over, ramp, frame);
}

/// The scenes that are seen now, and the one that is on its way.
class ShotQueue {
 public:
  ShotQueue(const PrepareShot& prepare_shot, std::size_t first, std::size_t last, const Monitor& monitor)
      : prepare_(&prepare_shot), next_(first), last_(last), monitor_(monitor) {
    monitor_.cancelled = [this, asked = monitor.cancelled] { return abandoned_ || asked(); };
  }
  ShotQueue(const ShotQueue&) = delete;
  ShotQueue& operator=(const ShotQueue&) = delete;
  ~ShotQueue() { abandoned_ = true; }

  /// Makes `current` that shot, and keeps the one before it only `with_previous`.
  [[nodiscard]] Result<> advance(std::size_t index, bool with_previous) {
    while (next_ <= index) {
      previous.reset();
      ORIEL_TRY(Scene scene, coming_.valid() ? coming_.get() : (*prepare_)(next_, monitor_));
      previous = std::exchange(current, std::move(scene));
      ++next_;
    }
    if (with_previous) return {};
    previous.reset();
    if (coming_.valid() || next_ > last_) return {};
    // From here on the clip's own progress is shown.
    monitor_.progress = [](std::string_view, double) {};
    coming_ = worker_.start([this, next = next_] { return (*prepare_)(next, monitor_); });
    return {};
  }

  std::optional<Scene> previous;
  std::optional<Scene> current;

 private:
  const PrepareShot* prepare_;
  std::size_t next_;
  std::size_t last_;
  std::atomic<bool> abandoned_ = false;
  Monitor monitor_;
  std::future<Result<Scene>> coming_;
  Worker<Result<Scene>> worker_;  // Last, so that it ends before what it uses.
};

}  // namespace

double usual_transition_s(double shot_s) { return std::min(1.0, shot_s / 3); }

SequenceMoment moment_at(std::span<const Cue> cues, double time_s) {
  const auto cue = std::ranges::upper_bound(cues, time_s + time_slack_s, {}, &Cue::start_s) - 1;
  return {.index = static_cast<std::size_t>(cue - cues.begin()),
          .in_transition = time_s + time_slack_s < cue->start_s + cue->transition_s};
}

std::vector<Cue> cue_shots(std::span<const ShotLength> shots, double fps) {
  std::vector<Cue> cues;
  double sum_s = 0;
  double start = 0;  // In frames, as are `end` and `overlap`.
  for (std::size_t i = 0; i < shots.size(); ++i) {
    const ShotLength& shot = shots[i];
    const auto frames_of = [&](std::size_t index) {
      const double seconds = transition_between(index > 0 ? &shots[index - 1] : nullptr, shots[index]);
      return std::floor((seconds + time_slack_s) * fps);
    };
    const double overlap = i + 1 < shots.size() ? frames_of(i + 1) : 0;
    // The sum is rounded and not each length, so that cuts stay on the beats that they were timed to.
    sum_s += shot.duration_s - (shot.runs_out ? overlap / fps : 0);
    const double end = std::max({std::round(sum_s * fps), start + frames_of(i), start + 1});
    cues.push_back({.start_s = start / fps,
                    .shown_s = (end + overlap - start) / fps,
                    .transition_s = frames_of(i) / fps,
                    .kind = shot.transition.kind.value_or(TransitionKind::dissolve),
                    .colour = shot.transition.colour.value_or(Rgba8{.r = 0, .g = 0, .b = 0, .a = 255})});
    start = end;
  }
  return cues;
}

Result<> draw_transition(const RenderContext& context, const Cue& cue, float progress,
                         const DrawShot& leaving, InverseDepthRange depth, const DrawShot& arriving,
                         const RenderTarget& frame) {
  if (!leaving || cue.kind == TransitionKind::dip) {
    // It is -1 where the one shot is whole, 0 at the colour, and 1 where the other is.
    const float side = leaving ? 2 * progress - 1 : progress;
    ORIEL_CHECK(side < 0 ? leaving(frame) : arriving(frame));
    return mix_colour(context, cue.colour, 1 - std::abs(side), frame);
  }
  if (cue.kind != TransitionKind::depth)
    return dissolve(context, leaving, arriving, even_mix(progress), frame);
  const RenderTarget deep = context.make_target(frame.size(), frame.format().with_depth(true));
  ORIEL_CHECK(dissolve(context, leaving, arriving, mix_by_depth(progress, depth), deep));
  return copy(deep, frame);
}

Result<> draw_moment(std::span<const Cue> cues, double time_s, double fps, const Scene* previous,
                     const Scene& current, const RenderTarget& frame, const Monitor& monitor) {
  const SequenceMoment now = moment_at(cues, time_s);
  const auto drawing = [&](const Scene& scene, std::size_t shot) -> DrawShot {
    return [&, shot](const RenderTarget& target) {
      return scene.impl().draw(cues[shot].own_time_s(time_s), fps, target, monitor);
    };
  };
  const DrawShot arriving = drawing(current, now.index);
  if (!now.in_transition) return arriving(frame);

  const Cue& cue = cues[now.index];
  DrawShot leaving;
  InverseDepthRange depth;
  if (now.shows_previous()) {
    const Scene::Impl& scene = previous->impl();
    leaving = drawing(*previous, now.index - 1);
    if (cue.kind == TransitionKind::depth)
      depth =
          scene.drawable->depth_scale(scene.plan.path.at(cues[now.index - 1].own_time_s(time_s), 0)).range;
  }
  const auto progress = static_cast<float>(cue.own_time_s(time_s) / cue.transition_s);
  return draw_transition(current.impl().context, cue, progress, leaving, depth, arriving, frame);
}

Result<> play_sequence(std::span<const Cue> cues, const PrepareShot& prepare_shot, const FrameTimes& times,
                       const PixelFormat& pixels, Sink& sink, const Monitor& monitor) {
  const auto time_of = [&](std::int64_t index) {
    return times.first_s + static_cast<double>(index) * times.step_s;
  };
  const SequenceMoment first = moment_at(cues, time_of(0));
  ShotQueue shots(prepare_shot, first.index - (first.shows_previous() ? 1 : 0),
                  moment_at(cues, time_of(times.count - 1)).index, monitor);
  for (std::int64_t index = 0; index < times.count; ++index) {
    const double time_s = time_of(index);
    const SequenceMoment now = moment_at(cues, time_s);
    ORIEL_CHECK(shots.advance(now.index, now.shows_previous()));
    const auto own_time_s = [&](std::size_t shot) { return cues[shot].own_time_s(time_s); };

    const RenderContext& context = shots.current->impl().context;
    const RenderTarget frame = context.make_target(shots.current->size(), target_format(pixels));
    ORIEL_CHECK(draw_moment(cues, time_s, times.fps, shots.previous ? &*shots.previous : nullptr,
                            *shots.current, frame, monitor));
    if (const Passes& wanted = shots.current->impl().plan.options.passes; wanted.depth || wanted.matte) {
      // A mix of two depths would be neither's, so the passes cut halfway through a transition.
      const bool is_early = now.shows_previous() && own_time_s(now.index) < cues[now.index].transition_s / 2;
      const Scene& scene = is_early ? *shots.previous : *shots.current;
      ORIEL_TRY(
          const PassFrames passes,
          scene.impl().draw_passes(wanted, own_time_s(now.index - (is_early ? 1 : 0)), times.fps, monitor));
      ORIEL_CHECK(sink.write_passes(passes, time_s));
    }
    ORIEL_CHECK(sink.write(frame, time_s));
  }
  return {};
}

Monitor serialised(const Monitor& monitor) {
  const auto in_turn = [mutex = std::make_shared<std::mutex>()](const auto& call) {
    return [mutex, call](auto... arguments) {
      const std::scoped_lock lock(*mutex);
      call(arguments...);
    };
  };
  return {.note = in_turn(monitor.note),
          .warn = in_turn(monitor.warn),
          .progress = in_turn(monitor.progress),
          .cancelled = monitor.cancelled};
}

}  // namespace oriel
