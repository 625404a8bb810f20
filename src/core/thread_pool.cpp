#include "core/thread_pool.hpp"

#include <algorithm>
#include <atomic>

namespace oriel {
namespace {

/// In a browser each thread is a worker with its own copy of the script.
constexpr unsigned most_pool_threads = 8;
/// Rows differ in cost, so each thread comes back for more.
constexpr std::ptrdiff_t ranges_a_thread = 8;

}  // namespace

struct ThreadPool::Loop {
  const Work* work;
  std::ptrdiff_t count;
  std::ptrdiff_t step;
  std::atomic<std::ptrdiff_t> next = 0;
  int helpers = 0;

  void take_ranges() {
    for (std::ptrdiff_t begin = next.fetch_add(step); begin < count; begin = next.fetch_add(step))
      (*work)(begin, std::min(begin + step, count));
  }
};

int ThreadPool::thread_count() {
  return static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 1U, most_pool_threads));
}

ThreadPool::ThreadPool() {
  for (int i = 1; i < thread_count(); ++i) helpers_.emplace_back([this] { help(); });
}

ThreadPool::~ThreadPool() {
  {
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
  }
  loop_added_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void ThreadPool::run(std::ptrdiff_t count, std::ptrdiff_t grain, const Work& work) {
  if (count <= 0) return;
  if (helpers_.empty() || count <= grain) {
    work(0, count);
    return;
  }
  const std::ptrdiff_t ranges = ranges_a_thread * (std::ssize(helpers_) + 1);
  Loop loop{.work = &work, .count = count, .step = std::max(grain, (count + ranges - 1) / ranges)};
  std::unique_lock lock(mutex_);
  loops_.push_back(&loop);
  lock.unlock();
  loop_added_.notify_all();
  loop.take_ranges();
  lock.lock();
  std::erase(loops_, &loop);
  helper_left_.wait(lock, [&] { return loop.helpers == 0; });
}

void ThreadPool::help() {
  std::unique_lock lock(mutex_);
  while (true) {
    loop_added_.wait(lock, [&] { return is_closing_ || !loops_.empty(); });
    if (is_closing_) return;
    Loop* const loop = loops_.back();
    ++loop->helpers;
    lock.unlock();
    loop->take_ranges();
    lock.lock();
    std::erase(loops_, loop);
    if (--loop->helpers == 0) helper_left_.notify_all();
  }
}

}  // namespace oriel
