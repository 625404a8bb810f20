#pragma once

#include <set>
#include <span>
#include <string>

#include "core/path.hpp"
#include "oriel/result.hpp"

namespace oriel {

/// Changes when the file does. Empty if it is not a file.
[[nodiscard]] std::string stamp_of(const Path& file);

/// A batch's record of one output: what it was made from, and how each of its files was left. Receipts lie
/// in the cache folder, so that a folder of outputs holds nothing else.
class Receipt {
 public:
  /// Empty if no batch has made `output`.
  explicit Receipt(const Path& output);

  /// Whether a batch wrote this file, and it has not changed since.
  [[nodiscard]] bool covers(const Path& file) const;

  /// Whether these are all of the files that a batch made from `fingerprint`, as it left them.
  [[nodiscard]] bool is_for(std::span<const Path> files, const std::string& fingerprint) const;

  [[nodiscard]] Result<> replace(std::span<const Path> files, const std::string& fingerprint) const;

 private:
  Path place_;
  std::string heading_;
  std::set<std::string> digests_;
};

}  // namespace oriel
