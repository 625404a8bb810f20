#include "logic/showcase.hpp"

#include <algorithm>
#include <utility>

#include "core/formatted.hpp"
#include "logic/steering.hpp"

namespace oriel::viewer {

bool needs_preparing_again(Size photo, Size prepared_for, Size frame) {
  const auto share_needed = [&](Size size) {
    const vec2 ratio = extent_of(size) / extent_of(photo);
    return std::min(1.0f, std::max(ratio.x, ratio.y));
  };
  const float change = share_needed(frame) / share_needed(prepared_for);
  return change > 1.15f || change < 0.7f;
}

Showcase::Showcase(const SceneRequest& first, Size frame) : first_(first), frame_(frame) {
  for (const std::string& name : builtin_names()) choices_.emplace_back(name);
  open(first.input);
}

void Showcase::open(const Path& input) {
  next_watch_ = {};
  next_watch_.add({&input, 1});
  load(input);
}

void Showcase::open_next() {
  const auto index = std::ranges::find(choices_, loader_.busy() ? loading_ : shown_) - choices_.begin();
  open(choices_[(index + 1) % std::ssize(choices_)]);
}

void Showcase::load(const Path& input) {
  loading_ = input;
  prepared_for_ = frame_;
  loader_.request(input == first_.input ? first_ : request_for(input, first_), frame_);
}

void Showcase::take(LoadedScene scene) {
  if (loading_ != shown_) {
    shown_ = loading_;
    watch_ = std::move(next_watch_);
    chosen_focus_.reset();
    if (!std::ranges::contains(choices_, shown_)) choices_.push_back(shown_);
  } else if (scene.panorama != nullptr && scene_.panorama != nullptr) {
    scene.panorama->set_look(scene_.panorama->look());
  }
  watch_.add(scene.files);
  scene_ = std::move(scene);
  if (scene_.photo != nullptr && chosen_focus_) {
    chosen_focus_ = std::min(*chosen_focus_, scene_.photo->placement().relief.nearest);
    scene_.photo->set_focus(*chosen_focus_);
  }
  ++revision_;
}

Result<> Showcase::update(Size frame, double elapsed_s, Notices& notices) {
  std::optional<Result<LoadedScene>> loaded = loader_.poll();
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
    if (stage() == nullptr) return std::unexpected(loaded->error());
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
  adjust_photo(elapsed_s);
  return {};
}

void Showcase::look_for_changes(Size frame) {
  constexpr double retry_after_s = 5;
  const bool settled = std::exchange(frame_, frame) == frame;
  if (loader_.busy()) return;
  std::optional<Size> sharpest;
  if (scene_.photo != nullptr) sharpest = scene_.photo->placement().photo.size;
  if (scene_.panorama != nullptr) sharpest = scene_.panorama->sharpest_frame();
  const bool outgrown = settled && sharpest && needs_preparing_again(*sharpest, prepared_for_, frame);
  if (!watch_.saved_again() && !outgrown && since_fault_s_.value_or(0) < retry_after_s) return;
  since_fault_s_.reset();
  load(shown_);
}

void Showcase::report_fault() { since_fault_s_ = since_fault_s_.value_or(0); }

void Showcase::adjust_photo(double elapsed_s) {
  if (scene_.panorama != nullptr && scene_.panorama->emphasis() != emphasis_) {
    scene_.panorama->set_emphasis(emphasis_);
    ++revision_;
  }
  if (scene_.photo == nullptr) return;
  const PhotoInWindow& placed = scene_.photo->placement();
  const float focus = glided(placed.focus, chosen_focus_.value_or(placed.focus),
                             1e-3f * placed.relief.nearest, 0.08f, static_cast<float>(elapsed_s));
  if (focus == placed.focus && emphasis_ == placed.emphasis) return;
  scene_.photo->set_focus(focus);
  scene_.photo->set_emphasis(emphasis_);
  ++revision_;
}

void Showcase::set_emphasis(float emphasis) { emphasis_ = std::clamp(emphasis, 0.0f, most_emphasis); }

void Showcase::focus_on(const WindowView& window, vec2 share) {
  if (scene_.photo == nullptr) return;
  if (const Result<float> relief = scene_.photo->relief_at(window, share)) chosen_focus_ = *relief;
}

void Showcase::drag(vec2 widths) {
  if (scene_.panorama == nullptr || widths == vec2(0)) return;
  scene_.panorama->drag(widths);
  ++revision_;
}

}  // namespace oriel::viewer
