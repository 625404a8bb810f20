#pragma once

#include <algorithm>
#include <span>

#include "engine/scene.hpp"
#include "oriel/sequence.hpp"

// Several scenes, one after another: when each is seen, and the frames in which two are.

namespace oriel {

/// What a shot asks of the timeline.
struct ShotLength {
  double duration_s = 0;
  /// It has nothing to show after that time, so the next shot's transition must be over by then.
  bool runs_out = false;
  Transition transition;
};

/// A shot's place in a sequence. Every time is a whole number of frames.
struct Cue {
  double start_s = 0;       ///< Its own time is 0 here, where its transition begins.
  double shown_s = 0;       ///< Until the next shot's transition is over.
  double transition_s = 0;  ///< 0 for a cut.
  TransitionKind kind = TransitionKind::cut;
  Rgba8 colour{};

  [[nodiscard]] double end_s() const { return start_s + shown_s; }
  [[nodiscard]] double own_time_s(double time_s) const { return std::max(0.0, time_s - start_s); }
};

/// How long a transition lasts beside a shot of that length, unless it says.
[[nodiscard]] double usual_transition_s(double shot_s);

/// Each shot starts when the durations before it have passed. A transition is shortened so that no more than
/// two shots are ever seen at once, and the first shot has one only if it is a dip.
[[nodiscard]] std::vector<Cue> cue_shots(std::span<const ShotLength> shots, double fps);

/// Draws one shot over all of a target.
using DrawShot = std::function<Result<>(const RenderTarget&)>;

/// One frame of the cue's transition, at `progress` from 0 to 1. `depth` is that of what `leaving` draws, and
/// counts only for a dissolve by depth. Without `leaving` the shot arrives from the cue's colour.
[[nodiscard]] Result<> draw_transition(const RenderContext& context, const Cue& cue, float progress,
                                       const DrawShot& leaving, InverseDepthRange depth,
                                       const DrawShot& arriving, const RenderTarget& frame);

/// Which shots a sequence shows at one time.
struct SequenceMoment {
  std::size_t index = 0;
  bool in_transition = false;

  [[nodiscard]] bool shows_previous() const { return in_transition && index > 0; }
};

[[nodiscard]] SequenceMoment moment_at(std::span<const Cue> cues, double time_s);

/// The frame at `time_s`, from the scene of that moment and, if it shows that too, the one before.
[[nodiscard]] Result<> draw_moment(std::span<const Cue> cues, double time_s, double fps,
                                   const Scene* previous, const Scene& current, const RenderTarget& frame,
                                   const Monitor& monitor);

/// It is called for rising indices, one call at a time, on any thread.
using PrepareShot = std::function<Result<Scene>(std::size_t index, const Monitor& monitor)>;

/// As `play`, for scenes of one size. The next is prepared while this one is drawn, and no more than two
/// exist at a time. Shots that no frame shows are not prepared. The monitor must be one from `serialised`.
[[nodiscard]] Result<> play_sequence(std::span<const Cue> cues, const PrepareShot& prepare_shot,
                                     const FrameTimes& times, const PixelFormat& pixels, Sink& sink,
                                     const Monitor& monitor);

/// The same monitor for several threads, whose calls then take turns.
[[nodiscard]] Monitor serialised(const Monitor& monitor);

}  // namespace oriel
