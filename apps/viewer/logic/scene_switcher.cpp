#include "logic/scene_switcher.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/formatted.hpp"
#include "core/memory.hpp"
#include "logic/steering.hpp"
#include "source/model/placement.hpp"

namespace oriel::viewer {
namespace {

void free_scene(std::optional<Scene> scene) {
  scene.reset();
  // Each thread's arena would otherwise keep as much as the largest scene that was ever loaded in it.
  return_freed_memory();
}

}  // namespace

bool needs_preparing_again(Size photo, Size prepared_for, Size frame) {
  const auto share_needed = [&](Size size) {
    const vec2 ratio = extent_of(size) / extent_of(photo);
    return std::min(1.0f, std::max(ratio.x, ratio.y));
  };
  const float change = share_needed(frame) / share_needed(prepared_for);
  return change > 1.15f || change < 0.7f;
}

SceneSwitcher::SceneSwitcher(const Job& first, Size frame, std::optional<Show> show)
    : first_(first), frame_(frame) {
  for (const std::string& name : builtin_names()) choices_.emplace_back(name);
  if (show)
    playlist_.emplace(*std::move(show), first);
  else
    open(first.inputs.front());
}

void SceneSwitcher::open(const Path& input) {
  for (std::size_t index = 0; playlist_ && index < playlist_->size(); ++index)
    if (playlist_->input(index) == input) return open_item(index);
  next_watch_ = {};
  next_watch_.add({&input, 1});
  const bool is_first = input == first_.inputs.front();
  load(order_for(is_first ? first_ : job_for(input, first_), /*checks=*/is_first));
}

void SceneSwitcher::open_item(std::size_t index) {
  item_is_asked_for_ = index != item_;
  if (item_is_asked_for_ || playlist_->size() > 1)
    playlist_->make_next(item_is_asked_for_ ? index : (index + 1) % playlist_->size());
}

void SceneSwitcher::open_next() {
  if (playlist_) return open_item(playlist_->next());
  const auto index =
      std::ranges::find(choices_, loader_.busy() ? loading_.input : shown()) - choices_.begin();
  open(choices_[(index + 1) % std::ssize(choices_)]);
}

Result<> SceneSwitcher::open_called(const std::string& name) {
  const auto is_called = [&](const Path& input) {
    return utf8(input) == name || utf8(input.filename()) == name || utf8(input.stem()) == name;
  };
  const std::size_t count = playlist_ ? playlist_->size() : 0;
  if (const Result<double> number = parse_number(name, {1, static_cast<double>(std::max(count, 1UZ))}, true);
      number && playlist_) {
    open_item(static_cast<std::size_t>(*number) - 1);
    return {};
  }
  for (std::size_t index = 0; index < count; ++index) {
    if (!is_called(playlist_->input(index))) continue;
    open_item(index);
    return {};
  }
  const auto choice = std::ranges::find_if(choices_, is_called);
  if (choice == choices_.end())
    return fail(Errc::not_found, "{:.60} is neither an item of the show nor a built-in scene", name);
  // A sender may say the same thing at every frame.
  if (*choice != (loader_.busy() ? loading_.input : shown())) open(*choice);
  return {};
}

void SceneSwitcher::load(SceneOrder order) {
  loading_ = std::move(order);
  prepared_for_ = frame_;
  loader_.request(loading_, frame_);
}

double SceneSwitcher::transition_s(const ItemTiming& arriving) const {
  return std::min(arriving.transition_s(), order_.timing.runs_out ? scene_->duration_s() / 2 : INFINITY);
}

void SceneSwitcher::bring_in(SceneOrder order, Scene scene, Notices& notices) {
  notices.log(formatted("showing {}", utf8(order.input)));
  if (scene_) {
    constexpr double before_end_s = 1e-3;
    const Transition& asked = order.timing.transition;
    const double lap_s = scene_->duration_s();
    const Cue cue{.transition_s = transition_s(order.timing),
                  .kind = asked.kind.value_or(TransitionKind::dissolve),
                  .colour = asked.colour.value_or(Rgba8{.r = 0, .g = 0, .b = 0, .a = 255})};
    leaving_ = {.scene = *std::move(scene_),
                .viewer = viewer_,
                .time_s = time_s_,
                .last_s = order_.timing.runs_out ? (std::floor(time_s_ / lap_s) + 1) * lap_s - before_end_s
                                                 : INFINITY,
                .cue = cue};
  }
  order_ = std::move(order);
  time_s_ = 0;
  since_fault_s_.reset();
  watch_ = std::exchange(next_watch_, {});
  viewer_ = {.look = scene.impl().plan.path.at(0, 0).viewer.look, .emphasis = viewer_.emphasis};
  if (!std::ranges::contains(choices_, shown())) choices_.push_back(shown());
  replace_scene(std::move(scene));
}

void SceneSwitcher::replace_scene(Scene scene) {
  watch_.add(scene.impl().plan.source.files);
  scene_ = std::move(scene);
  ++revision_;
}

Result<> SceneSwitcher::take_loaded(Notices& notices) {
  std::optional<Result<Scene>> loaded = loader_.poll();
  const Loader::Report report = loader_.take_report();
  const bool is_new = loading_.input != shown();
  // What was said of a scene is not said again each time that it is saved or the window grows.
  if (is_new) {
    for (const std::string& note : report.notes) notices.log(note);
    for (const std::string& warning : report.warnings) notices.warn(warning);
  }
  progress_ = loader_.busy() && is_new
                  ? formatted("Loading {}  {}", utf8(loading_.input.filename()), report.task)
                  : "";
  if (!loaded) return {};
  if (!*loaded) {
    if (!scene_ && !playlist_) return std::unexpected(loaded->error());
    notices.warn(loaded->error().message);
  } else if (is_new) {
    item_.reset();
    bring_in(loading_, **std::move(loaded), notices);
  } else {
    notices.log(formatted("reloaded {}", utf8(shown())));
    replace_scene(**std::move(loaded));
  }
  return {};
}

Result<> SceneSwitcher::play_show(Size frame, double elapsed_s, Notices& notices, Pace pace) {
  // A transition draws two scenes, which is work enough.
  ORIEL_CHECK(playlist_->update(frame, !leaving_ || item_is_asked_for_, elapsed_s, notices));
  if (!scene_) progress_ = "Loading " + utf8(playlist_->input(playlist_->next()).filename());
  const Playlist::Item* const ready = playlist_->ready();
  if (ready == nullptr || loader_.busy()) return {};
  if (scene_ && !item_is_asked_for_) {
    const double due_s = order_.timing.runs_out ? scene_->duration_s() - transition_s(ready->order.timing)
                                                : order_.timing.duration_s;
    if (pace != Pace::play || time_s_ < due_s) return {};
  }
  Playlist::Item item = playlist_->take();
  item_ = item.index;
  item_is_asked_for_ = false;
  prepared_for_ = item.frame;
  next_watch_ = {};
  bring_in(std::move(item.order), std::move(item.scene), notices);
  return {};
}

void SceneSwitcher::pass_time(double elapsed_s, Pace pace) {
  const double played_s = pace == Pace::pause ? 0 : elapsed_s;
  time_s_ += played_s;
  if (!leaving_) return;
  leaving_->time_s = std::min(leaving_->time_s + played_s, leaving_->last_s);
  leaving_->past_s += elapsed_s;
  ++revision_;
}

Result<> SceneSwitcher::update(Size frame, double elapsed_s, Notices& notices, Pace pace) {
  pass_time(elapsed_s, pace);
  ORIEL_CHECK(take_loaded(notices));
  if (playlist_) ORIEL_CHECK(play_show(frame, elapsed_s, notices, pace));
  if (leaving_ && leaving_->past_s >= leaving_->cue.transition_s) {
    // Closing its device takes longer than a frame.
    freeing_ = std::async(std::launch::async, free_scene, std::optional(std::move(leaving_->scene)));
    leaving_.reset();
  }

  constexpr double look_every_s = 0.25;
  if (since_fault_s_) *since_fault_s_ += elapsed_s;
  since_look_s_ += elapsed_s;
  if (since_look_s_ >= look_every_s) {
    since_look_s_ = 0;
    look_for_changes(frame);
  }
  glide_focus(elapsed_s);
  return {};
}

void SceneSwitcher::look_for_changes(Size frame) {
  constexpr double retry_after_s = 5;
  const bool settled = std::exchange(frame_, frame) == frame;
  if (loader_.busy()) return;
  const std::optional<Size> sharpest = scene_ ? scene()->drawable->sharpest_frame : std::nullopt;
  const bool outgrown = settled && sharpest && needs_preparing_again(*sharpest, prepared_for_, frame);
  if (!watch_.saved_again() && !outgrown && since_fault_s_.value_or(0) < retry_after_s) return;
  since_fault_s_.reset();
  load(order_);
}

void SceneSwitcher::report_fault() { since_fault_s_ = since_fault_s_.value_or(0); }

void SceneSwitcher::glide_focus(double elapsed_s) {
  constexpr float lag_s = 0.08f;
  if (viewer_.focus.value_or(chosen_focus_) == chosen_focus_) return;
  viewer_.focus = glided(*viewer_.focus, chosen_focus_, focus_step_, lag_s, static_cast<float>(elapsed_s));
  ++revision_;
}

void SceneSwitcher::set_emphasis(float emphasis) {
  viewer_.emphasis = std::clamp(emphasis, 0.0f, most_emphasis);
  ++revision_;
}

void SceneSwitcher::set_look(const Look& look) {
  viewer_.look = look;
  ++revision_;
}

void SceneSwitcher::focus_on(const FrameState& state, vec2 share) {
  const std::optional<float> focus = scene_ ? scene()->drawable->focus_at(state, share) : std::nullopt;
  if (!focus) return;
  const DepthScale depth = scene()->drawable->depth_scale(state);
  viewer_.focus = depth.focus;
  chosen_focus_ = *focus;
  focus_step_ = 1e-3f * depth.range.span();
}

void SceneSwitcher::drag(const FrameState& state, vec2 widths) {
  if (!scene_ || widths == vec2(0)) return;
  viewer_.look = scene()->drawable->dragged(state, widths, frame_);
  ++revision_;
}

}  // namespace oriel::viewer
