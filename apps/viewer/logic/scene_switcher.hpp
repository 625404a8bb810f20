#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/sequence.hpp"
#include "logic/file_watch.hpp"
#include "logic/playlist.hpp"

namespace oriel::viewer {

/// Whether a photo that was prepared for one frame is too soft for another, or would shimmer in it.
[[nodiscard]] bool needs_preparing_again(Size photo, Size prepared_for, Size frame);

enum class Pace : std::uint8_t {
  play,
  hold,   ///< The scene plays on, but a show waits to be asked for its next item.
  pause,  ///< Its time stands still too.
};

/// The scene on show, and the others to choose from. A scene stays until the next is ready, and it stays if
/// the next fails.
class SceneSwitcher {
 public:
  /// Starts to load the show, or without one the job's first input.
  SceneSwitcher(const Job& first, Size frame, std::optional<Show> show = {});

  /// Starts to load a file or a built-in scene.
  void open(const Path& input);
  void open_next();
  /// An item's number from 1, or the name of an item or of one of the choices, with or without its extension.
  [[nodiscard]] Result<> open_called(const std::string& name);

  /// Call once a frame. It takes in what has loaded or is due, and loads again what has been saved or has
  /// outgrown its resolution. Fails only if the first scene does.
  [[nodiscard]] Result<> update(Size frame, double elapsed_s, Notices& notices, Pace pace = Pace::play);

  /// Call when the scene has failed to draw, as it does when a GPU is lost. It is soon loaded afresh.
  void report_fault();

  /// Null until the first scene has loaded.
  [[nodiscard]] const Scene::Impl* scene() const { return scene_ ? &scene_->impl() : nullptr; }
  [[nodiscard]] SourceTraits traits() const { return scene_ ? scene()->plan.source.traits : SourceTraits(); }
  /// The look, the emphasis and the focus that the user has chosen.
  [[nodiscard]] const Viewer& viewer() const { return viewer_; }
  /// Since the scene arrived.
  [[nodiscard]] double time_s() const { return time_s_; }
  /// Changes whenever the same moment would be drawn differently.
  [[nodiscard]] int revision() const { return revision_; }

  /// The scene before, while it is still seen.
  struct Leaving {
    Scene scene;
    Viewer viewer;
    double time_s;
    double last_s;  ///< Past this it would begin again.
    Cue cue;
    double past_s = 0;  ///< Of the transition.
  };
  [[nodiscard]] const std::optional<Leaving>& leaving() const { return leaving_; }

  [[nodiscard]] const Path& shown() const { return order_.input; }
  [[nodiscard]] bool is_show() const { return playlist_.has_value(); }
  /// Which item of the show it is.
  [[nodiscard]] std::optional<std::size_t> item() const { return item_; }
  [[nodiscard]] const std::vector<Path>& choices() const { return choices_; }
  /// A line about what is loading, if the user is waiting for it.
  [[nodiscard]] const std::string& progress() const { return progress_; }

  [[nodiscard]] float emphasis() const { return viewer_.emphasis; }
  void set_emphasis(float emphasis);
  void set_look(const Look& look);
  /// Brings what is seen at `share` of the window to the glass, if it is a photo.
  void focus_on(const FrameState& state, vec2 share);
  /// Turns a panorama, so that it follows a pointer that has moved by `widths` of the window, right and down.
  void drag(const FrameState& state, vec2 widths);

 private:
  void open_item(std::size_t index);
  void load(SceneOrder order);
  [[nodiscard]] Result<> take_loaded(Notices& notices);
  [[nodiscard]] Result<> play_show(Size frame, double elapsed_s, Notices& notices, Pace pace);
  [[nodiscard]] double transition_s(const ItemTiming& arriving) const;
  void bring_in(SceneOrder order, Scene scene, Notices& notices);
  void replace_scene(Scene scene);
  void pass_time(double elapsed_s, Pace pace);
  void look_for_changes(Size frame);
  void glide_focus(double elapsed_s);

  Job first_;
  std::vector<Path> choices_;
  SceneOrder order_;  ///< Of the scene on show.
  SceneOrder loading_;
  Size frame_;         ///< As it was at the last look for changes.
  Size prepared_for_;  ///< The frame of the newest request.
  std::optional<Scene> scene_;
  std::optional<Leaving> leaving_;
  std::optional<std::size_t> item_;
  bool item_is_asked_for_ = false;  ///< The next one comes as soon as it is ready.
  double time_s_ = 0;
  FileWatch watch_;
  FileWatch next_watch_;  ///< Of an input that is not yet on show.
  double since_look_s_ = 0;
  std::optional<double> since_fault_s_;
  std::string progress_;
  int revision_ = 0;
  Viewer viewer_;
  float chosen_focus_ = 0;  ///< Where that of `viewer_` is going, once it has one.
  float focus_step_ = 0;    ///< Too small a change to see.
  std::future<void> freeing_;
  std::optional<Playlist> playlist_;
  Loader loader_;
};

inline constexpr float most_emphasis = 4;

}  // namespace oriel::viewer
