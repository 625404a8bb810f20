#pragma once

#include <future>
#include <string_view>
#include <vector>

#include "core/path.hpp"
#include "logic/notices.hpp"
#include "oriel/image.hpp"
#include "oriel/result.hpp"

namespace oriel::viewer {

/// The first of oriel-001, oriel-002 and so on after `last_number` that the current folder lacks.
[[nodiscard]] Path next_free_name(std::string_view extension, int& last_number);

/// Saves pictures as oriel-001.png and so on in the current folder, on another thread, and replaces none.
class Screenshots {
 public:
  void save(Image<Rgba8> picture);
  /// Says what has been saved since the last call, or why it could not be.
  void report(Notices& notices);

 private:
  int number_ = 0;
  std::vector<std::future<Result<Path>>> writing_;
};

}  // namespace oriel::viewer
