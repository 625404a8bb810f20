#include "logic/scene_switcher.hpp"

#include <algorithm>
#include <utility>

#include "core/formatted.hpp"
#include "logic/steering.hpp"
#include "source/model/placement.hpp"

namespace oriel::viewer {

bool needs_preparing_again(Size photo, Size prepared_for, Size frame) {
  const auto share_needed = [&](Size size) {
    const vec2 ratio = extent_of(size) / extent_of(photo);
    return std::min(1.0f, std::max(ratio.x, ratio.y));
  };
  const float change = share_needed(frame) / share_needed(prepared_for);
  return change > 1.15f || change < 0.7f;
}

SceneSwitcher::SceneSwitcher(const Job& first, Size frame) : first_(first), frame_(frame) {
  for (const std::string& name : builtin_names()) choices_.emplace_back(name);
  open(first.inputs.front());
}

void SceneSwitcher::open(const Path& input) {
  next_watch_ = {};
  next_watch_.add({&input, 1});
  load(input);
}

void SceneSwitcher::open_next() {
  const auto index = std::ranges::find(choices_, loader_.busy() ? loading_ : shown_) - choices_.begin();
  open(choices_[(index + 1) % std::ssize(choices_)]);
}

void SceneSwitcher::load(const Path& input) {
  loading_ = input;
  prepared_for_ = frame_;
  const bool is_first = input == first_.inputs.front();
  loader_.request(is_first ? first_ : job_for(input, first_), frame_, /*checks=*/is_first);
}

void SceneSwitcher::take(Scene scene) {
  if (loading_ != shown_) {
    shown_ = loading_;
    watch_ = std::move(next_watch_);
    viewer_ = {.look = scene.impl().plan.path.at(0, 0).viewer.look, .emphasis = viewer_.emphasis};
    if (!std::ranges::contains(choices_, shown_)) choices_.push_back(shown_);
  }
  watch_.add(scene.impl().plan.source.files);
  scene_ = std::move(scene);
  ++revision_;
}

Result<> SceneSwitcher::update(Size frame, double elapsed_s, Notices& notices) {
  std::optional<Result<Scene>> loaded = loader_.poll();
  const Loader::Report report = loader_.take_report();
  const bool is_new = loading_ != shown_;
  // What was said of a scene is not said again each time that it is saved or the window grows.
  if (is_new) {
    for (const std::string& note : report.notes) notices.log(note);
    for (const std::string& warning : report.warnings) notices.warn(warning);
  }
  if (loaded && *loaded) {
    notices.log(formatted("{} {}", is_new ? "showing" : "reloaded", utf8(loading_)));
    take(**std::move(loaded));
  } else if (loaded) {
    if (!scene_) return std::unexpected(loaded->error());
    notices.warn(loaded->error().message);
  }
  progress_ =
      loader_.busy() && is_new ? formatted("Loading {}  {}", utf8(loading_.filename()), report.task) : "";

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
  load(shown_);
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
