#pragma once

#include <map>
#include <span>
#include <string>

#include "core/path.hpp"

namespace oriel::viewer {

/// Notices that files have been saved again. It looks at them by name, which also works for programs that
/// save by renaming, and on network drives.
class FileWatch {
 public:
  /// Files that are already watched keep what is known of them, so that no save between is missed.
  void add(std::span<const Path> files);

  /// True once for each change, when it has stayed as it is since the call before: a file that is still being
  /// written is left alone.
  [[nodiscard]] bool saved_again();

 private:
  std::map<Path, std::string> seen_;  ///< The stamp of each.
  bool changed_ = false;
};

}  // namespace oriel::viewer
