#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/path.hpp"
#include "logic/desk.hpp"

namespace oriel::viewer {

struct DesktopOptions {
  std::string title;
  std::optional<Size> size;  ///< Default: most of the display, in `shape`.
  Size shape{.width = 16, .height = 9};
  bool full_screen = false;
  std::string monitor;  ///< Its number from 1, or its name. Default: the main one.
};

/// What happened since the last frame. The keys and the mouse are read from Dear ImGui.
struct WindowEvents {
  bool any = false;
  bool quit = false;
  std::optional<Path> dropped;
  double elapsed_s = 0;
};

/// One window with Dear ImGui in it; all that the program knows of SDL. There is one at a time, on the main
/// thread. Dear ImGui's coordinates are the window's pixels.
class Desktop {
 public:
  /// Fails with Errc::unavailable if there is no display, or no such monitor.
  [[nodiscard]] static Result<Desktop> open(const DesktopOptions& options);

  Desktop(Desktop&&) noexcept;
  Desktop& operator=(Desktop&&) noexcept;
  ~Desktop();

  /// Each frame starts here, and ends with one of `present`, `capture` and `idle`.
  [[nodiscard]] WindowEvents begin_frame();
  /// Shows the picture with Dear ImGui's drawing over it, at the display's next refresh.
  [[nodiscard]] Result<> present();
  /// The same, and returns what it showed.
  [[nodiscard]] Result<Image<Rgba8>> capture();
  /// Leaves the window as it is, and sleeps until something happens or the time is up.
  void idle(double most_s);

  /// Copies the picture that lies under all else, stretched over `area`. An empty one leaves the window dark.
  [[nodiscard]] Result<> set_picture(ImageView<const Rgba8> picture, Rect area, bool mirrored = false);

  [[nodiscard]] const Desk& desk() const;
  /// False while it is minimised or wholly covered.
  [[nodiscard]] bool visible() const;
  [[nodiscard]] bool full_screen() const;
  void set_full_screen(bool on);
  void set_title(const std::string& title);
  void show_pointer(bool on);
  void hide();

 private:
  struct State;
  explicit Desktop(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace oriel::viewer
