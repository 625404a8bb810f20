#pragma once

#include <memory>

#include "core/path.hpp"

namespace oriel {

/// A folder in which this process has unfinished files, called parts. Every such process holds a shared lock
/// on the folder, which the system drops however the process ends. So whoever can lock the folder alone knows
/// that the parts in it were left by runs that were killed.
class StagingFolder {
 public:
  /// The first time that a process enters a folder, it clears the abandoned parts there.
  [[nodiscard]] static std::shared_ptr<const StagingFolder> enter(const Path& folder);

  StagingFolder(Path folder, bool clear);
  StagingFolder(const StagingFolder&) = delete;
  StagingFolder& operator=(const StagingFolder&) = delete;
  ~StagingFolder();

  /// A hidden name that no other file has.
  [[nodiscard]] Path new_part() const;

 private:
  Path folder_;
  int descriptor_ = -1;
};

}  // namespace oriel
