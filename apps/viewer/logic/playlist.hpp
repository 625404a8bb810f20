#pragma once

#include "logic/loader.hpp"
#include "logic/notices.hpp"

namespace oriel::viewer {

/// Keeps the next item of a show ready, and passes over those that fail.
class Playlist {
 public:
  /// `window` says where the viewer sits.
  Playlist(Show show, Job window);

  /// Call once a frame. Fails if every item has, and none was ever ready.
  [[nodiscard]] Result<> update(Size frame, bool may_start, double elapsed_s, Notices& notices);

  struct Item {
    std::size_t index;
    SceneOrder order;
    Scene scene;
    Size frame;  ///< That it was prepared for.
  };
  /// Null until the next one has loaded.
  [[nodiscard]] const Item* ready() const { return ready_ ? &*ready_ : nullptr; }
  /// Requires one to be ready. The one after it is then the next.
  [[nodiscard]] Item take();
  void make_next(std::size_t index);

  [[nodiscard]] std::size_t next() const { return next_; }
  [[nodiscard]] std::size_t size() const { return show_->size(); }
  [[nodiscard]] const Path& input(std::size_t index) const { return show_->project().shots[index].input; }

 private:
  void start(Size frame);

  std::shared_ptr<const Show> show_;
  Job window_;
  std::size_t next_ = 0;
  bool wanted_ = true;  ///< The next one has yet to be asked of the loader.
  bool any_was_ready_ = false;
  std::size_t failures_ = 0;  ///< In a row.
  double wait_s_ = 0;
  std::vector<bool> reported_;
  SceneOrder order_;
  Size frame_;
  std::optional<Item> ready_;
  Loader loader_;
};

}  // namespace oriel::viewer
