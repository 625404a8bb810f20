#include "logic/playlist.hpp"

#include <utility>

namespace oriel::viewer {

Playlist::Playlist(Show show, Job window)
    : show_(std::make_shared<const Show>(std::move(show))), window_(std::move(window)), reported_(size()) {}

void Playlist::start(Size frame) {
  wanted_ = false;
  order_ = order_for(show_, next_, window_);
  frame_ = frame;
  loader_.request(order_, frame);
}

Result<> Playlist::update(Size frame, bool may_start, double elapsed_s, Notices& notices) {
  // A drive that has gone may come back.
  constexpr double retry_after_s = 5;
  wait_s_ -= elapsed_s;
  if (wanted_ && may_start && wait_s_ <= 0) start(frame);
  if (wanted_) return {};

  std::optional<Result<Scene>> loaded = loader_.poll();
  const std::string place = place_of(show_->project(), show_->project().shots[next_]);
  // What there is to say of an item is said in the first round only.
  if (const Loader::Report report = loader_.take_report(); !reported_[next_]) {
    for (const std::string& note : report.notes) notices.log(note);
    for (const std::string& warning : report.warnings) notices.warn(place + warning);
  }
  if (!loaded) return {};
  reported_[next_] = true;
  if (*loaded) {
    ready_ = {.index = next_, .order = order_, .scene = **std::move(loaded), .frame = frame_};
    any_was_ready_ = true;
    failures_ = 0;
    return {};
  }
  notices.warn(formatted("skipped item {}: {}{}", next_ + 1, place, loaded->error().message));
  make_next((next_ + 1) % size());
  if (++failures_ % size() != 0) return {};
  if (!any_was_ready_)
    return fail(Errc::bad_file, "no item of the show can be shown; mend what the warnings above name");
  wait_s_ = retry_after_s;
  return {};
}

Playlist::Item Playlist::take() {
  Item item = *std::exchange(ready_, std::nullopt);
  next_ = (item.index + 1) % size();
  wanted_ = size() > 1;
  return item;
}

void Playlist::make_next(std::size_t index) {
  if (index == next_ && (ready_ || loader_.busy())) return;
  ready_.reset();
  next_ = index;
  wanted_ = true;
}

}  // namespace oriel::viewer
