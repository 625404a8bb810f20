#pragma once

#include "core/path.hpp"
#include "engine/drawable.hpp"
#include "logic/notices.hpp"

namespace oriel::viewer {

/// Gathers viewpoints into one keyframe file in the current folder, for `oriel render --path`.
class KeyRecorder {
 public:
  /// Adds a key, and writes the file again.
  void add(const SavedView& view, Notices& notices);

 private:
  Path file_;  ///< Empty until it has been written.
  Keyframes keys_;
};

}  // namespace oriel::viewer
