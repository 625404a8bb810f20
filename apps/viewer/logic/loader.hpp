#pragma once

#include <atomic>
#include <future>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "engine/scene.hpp"
#include "job/show.hpp"

namespace oriel::viewer {

/// The same settings for another input, less those that describe the first one's files.
[[nodiscard]] Job job_for(const Path& input, const Job& like);

/// A scene that can be loaded, any number of times and on any thread.
struct SceneOrder {
  Path input;
  std::function<Result<Scene>(Size frame, const Monitor&)> load;  ///< As sharp as `frame` needs.
  ItemTiming timing;
};

/// For the job's first input. With `checks`, its options must suit it.
[[nodiscard]] SceneOrder order_for(const Job& job, bool checks);
/// `window` says where the viewer sits.
[[nodiscard]] SceneOrder order_for(const std::shared_ptr<const Show>& show, std::size_t index,
                                   const Job& window);

/// Loads one scene at a time on another thread. Only the newest request is ever finished.
class Loader {
 public:
  ~Loader() { cancelled_ = true; }

  void request(const SceneOrder& order, Size frame);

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
