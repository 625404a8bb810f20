#pragma once

#include "core/path.hpp"
#include "logic/notices.hpp"
#include "view/keyframes.hpp"
#include "view/sphere_shot.hpp"
#include "view/window_photo.hpp"

namespace oriel::viewer {

/// Gathers viewpoints into one keyframe file in the current folder, for `oriel render --path`.
class KeyRecorder {
 public:
  /// Adds the key that renders what is on screen, and writes the file again. `photo` is null for a model.
  void add(const WindowView& window, float viewing_distance_m, const PhotoInWindow* photo, Notices& notices);

  /// The same for a panorama, whose keys are a camera's and not a window's.
  void add(const KeyValues& values, Notices& notices) { append(values, std::nullopt, notices); }

 private:
  void append(const KeyValues& values, const std::optional<KeyedWindow>& window, Notices& notices);

  Path file_;  ///< Empty until it has been written.
  Keyframes keys_;
};

}  // namespace oriel::viewer
