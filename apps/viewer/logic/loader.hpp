#pragma once

#include <atomic>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/model_stage.hpp"
#include "pipeline/panorama_stage.hpp"
#include "pipeline/photo_stage.hpp"

namespace oriel::viewer {

/// Something to show, and how.
struct SceneRequest {
  Path input;
  SourceOptions source;
  PhotoStageOptions photo;
  ModelOptions model;
  PanoramaOptions panorama;
  Backend backend = Backend::automatic;
};

/// The same settings for another input, less those that describe the first one's files.
[[nodiscard]] SceneRequest request_for(const Path& input, const SceneRequest& like);

struct LoadedScene {
  std::unique_ptr<Stage> stage;
  PhotoStage* photo = nullptr;        ///< The stage, if it is one.
  PanoramaStage* panorama = nullptr;  ///< Likewise.
  std::vector<Path> files;
  bool animated = false;
};

/// Loads one scene at a time on another thread. Only the newest request is ever finished.
class Loader {
 public:
  Loader() = default;
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;
  Loader(Loader&&) = delete;
  Loader& operator=(Loader&&) = delete;
  ~Loader() { cancelled_ = true; }

  /// A photo is prepared as sharp as `frame` needs.
  void request(const SceneRequest& scene, Size frame);

  /// The outcome of the newest request, once. Never waits.
  [[nodiscard]] std::optional<Result<LoadedScene>> poll();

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

  std::optional<std::pair<SceneRequest, Size>> waiting_;
  std::atomic<bool> cancelled_ = false;
  std::mutex mutex_;
  Report report_;
  std::future<Result<LoadedScene>> running_;  // Last, so that the thread ends before what it uses does.
};

}  // namespace oriel::viewer
