#pragma once

#include <fstream>
#include <iterator>
#include <random>
#include <string>
#include <vector>

#include "core/formatted.hpp"
#include "core/path.hpp"

namespace oriel::test {

/// A new, empty folder that is removed with its contents at the end of the scope.
class ScratchFolder {
 public:
  ScratchFolder() { std::filesystem::create_directory(path_); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] Path operator/(const Path& name) const { return path_ / name; }

  /// What the folder holds, hidden files included.
  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator(path_))
      found.push_back(utf8(entry.path().filename()));
    return found;
  }

 private:
  Path path_ = std::filesystem::temp_directory_path() /
               formatted("oriel-test-{:08x}{:08x}", std::random_device{}(), std::random_device{}());
};

[[nodiscard]] inline std::string read_bytes(const Path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace oriel::test
