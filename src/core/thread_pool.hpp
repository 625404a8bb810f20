#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace oriel {

/// `parallel_ranges` on the standard library alone. A caller works on its own loop and the pool only helps,
/// so loops may nest, and none waits for a thread that a browser has yet to start.
class ThreadPool {
 public:
  using Work = std::function<void(std::ptrdiff_t begin, std::ptrdiff_t end)>;

  ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  /// With the caller's own.
  [[nodiscard]] static int thread_count();

  void run(std::ptrdiff_t count, std::ptrdiff_t grain, const Work& work);

 private:
  struct Loop;

  void help();

  std::mutex mutex_;
  std::condition_variable loop_added_;
  std::condition_variable helper_left_;
  std::vector<Loop*> loops_;  ///< Those that may have ranges left.
  bool is_closing_ = false;
  std::vector<std::thread> helpers_;
};

}  // namespace oriel
