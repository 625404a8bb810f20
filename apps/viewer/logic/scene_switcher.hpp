#pragma once

#include <optional>
#include <string>
#include <vector>

#include "logic/file_watch.hpp"
#include "logic/loader.hpp"
#include "logic/notices.hpp"

namespace oriel::viewer {

/// Whether a photo that was prepared for one frame is too soft for another, or would shimmer in it.
[[nodiscard]] bool needs_preparing_again(Size photo, Size prepared_for, Size frame);

/// The scene on show, and the others to choose from. A scene stays until the next is ready, and it stays if
/// the next fails.
class SceneSwitcher {
 public:
  /// Starts to load `first`.
  SceneSwitcher(const Job& first, Size frame);

  /// Starts to load a file or a built-in scene.
  void open(const Path& input);
  void open_next();

  /// Call once a frame. It takes in what has loaded, and loads again what has been saved or has outgrown its
  /// resolution. Fails only if the first scene does.
  [[nodiscard]] Result<> update(Size frame, double elapsed_s, Notices& notices);

  /// Call when the scene has failed to draw, as it does when a GPU is lost. It is soon loaded afresh.
  void report_fault();

  /// Null until the first scene has loaded.
  [[nodiscard]] const Scene::Impl* scene() const { return scene_ ? &scene_->impl() : nullptr; }
  [[nodiscard]] SourceTraits traits() const { return scene_ ? scene()->plan.source.traits : SourceTraits(); }
  /// The look, the emphasis and the focus that the user has chosen.
  [[nodiscard]] const Viewer& viewer() const { return viewer_; }
  /// Changes whenever the same moment would be drawn differently.
  [[nodiscard]] int revision() const { return revision_; }

  [[nodiscard]] const Path& shown() const { return shown_; }
  [[nodiscard]] const std::vector<Path>& choices() const { return choices_; }
  /// A line about what is loading, if the user is waiting for it.
  [[nodiscard]] const std::string& progress() const { return progress_; }

  [[nodiscard]] float emphasis() const { return viewer_.emphasis; }
  void set_emphasis(float emphasis);
  /// Brings what is seen at `share` of the window to the glass, if it is a photo.
  void focus_on(const FrameState& state, vec2 share);
  /// Turns a panorama, so that it follows a pointer that has moved by `widths` of the window, right and down.
  void drag(const FrameState& state, vec2 widths);

 private:
  void load(const Path& input);
  void take(Scene scene);
  void look_for_changes(Size frame);
  void glide_focus(double elapsed_s);

  Job first_;
  std::vector<Path> choices_;
  Path shown_;
  Path loading_;
  Size frame_;         ///< As it was at the last look for changes.
  Size prepared_for_;  ///< The frame of the newest request.
  std::optional<Scene> scene_;
  FileWatch watch_;
  FileWatch next_watch_;  ///< Of an input that is not yet on show.
  double since_look_s_ = 0;
  std::optional<double> since_fault_s_;
  std::string progress_;
  int revision_ = 0;
  Viewer viewer_;
  float chosen_focus_ = 0;  ///< Where that of `viewer_` is going, once it has one.
  float focus_step_ = 0;    ///< Too small a change to see.
  Loader loader_;
};

inline constexpr float most_emphasis = 4;

}  // namespace oriel::viewer
