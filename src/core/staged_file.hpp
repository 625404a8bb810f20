#pragma once

#include <memory>

#include "core/path.hpp"
#include "oriel/result.hpp"

namespace oriel {

class StagingFolder;

/// A file that appears whole or not at all. It is written under a hidden name beside its destination,
/// and removed again unless `commit` is reached. What it replaces keeps its permissions, a link stays and
/// has its target replaced, and a pipe or a device is sent the finished bytes.
class StagedFile {
 public:
  /// Creates the empty stand-in, so that a missing or read-only folder is found before any work.
  [[nodiscard]] static Result<StagedFile> create(const Path& destination);

  StagedFile(StagedFile&& other) noexcept;
  StagedFile& operator=(StagedFile&&) = delete;
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  /// Where to write.
  [[nodiscard]] const Path& path() const { return staged_; }
  /// The name to use in messages.
  [[nodiscard]] const Path& destination() const { return destination_; }

  /// Replaces the destination in one step.
  [[nodiscard]] Result<> commit();

 private:
  StagedFile(Path destination, Path target);

  Path destination_;
  Path target_;  ///< Where the destination's links lead. Empty for a pipe or a device.
  std::shared_ptr<const StagingFolder> folder_;
  Path staged_;
};

/// Moves a finished file to `destination` as a StagedFile would arrive there. It keeps its time of change.
[[nodiscard]] Result<> move_into_place(const Path& file, const Path& destination);

}  // namespace oriel
