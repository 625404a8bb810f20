#pragma once

#include <future>
#include <vector>

#include "core/image.hpp"
#include "core/path.hpp"
#include "core/result.hpp"
#include "logic/notices.hpp"

namespace oriel::viewer {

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
