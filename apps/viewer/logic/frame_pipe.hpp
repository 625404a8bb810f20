#pragma once

#include <future>
#include <memory>
#include <thread>

#include "logic/notices.hpp"
#include "oriel/image.hpp"
#include "oriel/result.hpp"

namespace oriel::viewer {

/// Writes the newest picture to the standard output as Y4M, at a steady rate and on a thread of its own. A
/// reader that is slow misses frames, and never holds the window up.
class FramePipe {
 public:
  /// Its frames have that size, made even, whatever becomes of the window.
  FramePipe(Size size, double fps);
  FramePipe(const FramePipe&) = delete;
  FramePipe& operator=(const FramePipe&) = delete;
  ~FramePipe();

  void offer(ImageView<const Rgba8> picture);
  /// Says, once, why it has stopped.
  void report(Notices& notices);

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
  std::future<Result<>> outcome_;
  std::thread thread_;
};

}  // namespace oriel::viewer
