#pragma once

#include <atomic>
#include <future>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "engine/scene.hpp"
#include "oriel/jobs.hpp"

namespace oriel::viewer {

/// The same settings for another input, less those that describe the first one's files.
[[nodiscard]] Job job_for(const Path& input, const Job& like);

/// Loads one scene at a time on another thread. Only the newest request is ever finished.
class Loader {
 public:
  ~Loader() { cancelled_ = true; }

  /// The job's first input, as sharp as `frame` needs. With `checks`, its options must suit it.
  void request(const Job& job, Size frame, bool checks);

  /// The outcome of the newest request, once. Never waits.
  [[nodiscard]] std::optional<Result<Scene>> poll();

  [[nodiscard]] bool busy() const { return running_.valid(); }

  struct Report {
    std::vector<std::string> notes;
    std::vector<std::string> warnings;
    std::string task;  ///< With how far it has come. Empty if the work does not say.
  };
  /// Each note and warning is handed over once.
  [[nodiscard]] Report take_report();

 private:
  void start_waiting();

  std::function<Result<Scene>(const Monitor&)> waiting_;
  std::atomic<bool> cancelled_ = false;
  std::mutex mutex_;
  Report report_;
  std::future<Result<Scene>> running_;  // Last, so that the thread ends before what it uses does.
};

}  // namespace oriel::viewer
