#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/path.hpp"
#include "oriel/depth.hpp"
#include "oriel/monitor.hpp"
#include "oriel/result.hpp"

namespace oriel {

struct NetworkSpec {
  std::string name;
  std::optional<NetworkKind> kind;  ///< Unknown for a model from outside the catalogue.
  std::string repository;           ///< On the hub. Empty for a local file.
  std::vector<Path> files;          ///< The graph first. Inside the repository, if there is one.
  int size_mb = 0;
  std::string licence;
  std::string revision = "main";  ///< A branch or a commit of the repository.
};

inline constexpr std::string_view default_depth_model = "depth-anything-v2-small";

[[nodiscard]] const std::vector<NetworkSpec>& network_catalogue();

/// Takes a name from the catalogue, a local file, or `owner/repository` for its onnx/model.onnx on the hub.
[[nodiscard]] Result<NetworkSpec> find_network(std::string_view name);

/// Oriel's folder among the user's caches.
[[nodiscard]] Path cache_folder();

struct NetworkStore {
  Path folder;
  std::string hub;
  std::string token;     ///< For a private or gated model.
  bool offline = false;  ///< Nothing is downloaded.

  /// From ORIEL_MODEL_DIR, HF_ENDPOINT, HF_TOKEN and HF_HUB_OFFLINE, where they are set.
  [[nodiscard]] static NetworkStore from_environment();

  [[nodiscard]] bool holds(const NetworkSpec& model) const;

  /// Gives the model's graph, after downloading whichever of its files are missing. A file appears only when
  /// it is whole and verified, so any number of processes may do this at once.
  [[nodiscard]] Result<Path> fetch(const NetworkSpec& model, const Monitor& monitor) const;
};

/// The environment's, in the folder that the options name if they name one.
[[nodiscard]] inline NetworkStore network_store(const LoadOptions& options) {
  NetworkStore store = NetworkStore::from_environment();
  store.folder = options.model_folder.value_or(store.folder);
  return store;
}

}  // namespace oriel
