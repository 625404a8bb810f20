#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <queue>
#include <utility>

namespace oriel {

/// As `std::async`, but the tasks take turns on one lasting thread. A new thread gets whichever of the
/// allocator's arenas is free, and in the end each of those would keep as much as a task takes.
template <class Value>
class Worker {
 public:
  Worker() = default;
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  /// Waits for the tasks that were started.
  ~Worker() { add({}); }

  /// Where no thread could be started, the task runs when it is awaited.
  [[nodiscard]] std::future<Value> start(std::function<Value()> work) {
    if (thread_.wait_for(std::chrono::seconds(0)) == std::future_status::deferred)
      return std::async(std::launch::deferred, std::move(work));
    Task task(std::move(work));
    std::future<Value> result = task.get_future();
    add(std::move(task));
    return result;
  }

 private:
  using Task = std::packaged_task<Value()>;  ///< An empty one ends the thread.

  void add(Task task) {
    const std::scoped_lock lock(mutex_);
    tasks_.push(std::move(task));
    added_.notify_one();
  }

  Task take() {
    std::unique_lock lock(mutex_);
    added_.wait(lock, [&] { return !tasks_.empty(); });
    Task task = std::move(tasks_.front());
    tasks_.pop();
    return task;
  }

  std::mutex mutex_;
  std::condition_variable added_;
  std::queue<Task> tasks_;
  // Last, so that it ends before what it uses.
  std::future<void> thread_ = std::async([this] {
    for (Task task = take(); task.valid(); task = take()) task();
  });
};

}  // namespace oriel
