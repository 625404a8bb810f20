#pragma once

#include "core/path.hpp"
#include "oriel/result.hpp"

namespace oriel {

/// A file that appears whole or not at all. It is written under a hidden name beside its destination,
/// and removed again unless `commit` is reached.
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
  StagedFile(Path staged, Path destination);

  Path staged_;
  Path destination_;
};

/// For a program that must end without unwinding.
void remove_staged_files();

}  // namespace oriel
