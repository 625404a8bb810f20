#pragma once

#include <cstdint>
#include <map>
#include <span>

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
  struct Stamp {
    std::filesystem::file_time_type time;
    std::uintmax_t bytes = 0;
    bool exists = false;
    bool operator==(const Stamp&) const = default;
  };
  [[nodiscard]] static Stamp stamp_of(const Path& file);

  std::map<Path, Stamp> seen_;
  bool changed_ = false;
};

}  // namespace oriel::viewer
