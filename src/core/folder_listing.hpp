#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/path.hpp"

namespace oriel {

/// The names in a folder at one moment, sorted so that a batch can look up each of thousands.
class FolderListing {
 public:
  /// Empty if the folder cannot be listed.
  explicit FolderListing(const Path& folder);

  /// In any letter case.
  [[nodiscard]] std::vector<Path> names_starting_with(std::string_view start) const;

 private:
  std::vector<std::pair<std::string, Path>> names_;  ///< In lower case, and as they are.
};

}  // namespace oriel
