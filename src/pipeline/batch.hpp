#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/path.hpp"
#include "oriel/monitor.hpp"
#include "oriel/result.hpp"

namespace oriel {

struct Batch {
  std::vector<Path> inputs;  ///< Files, or folders of photos.
  Path output;               ///< A folder, or a name in which `{name}` stands for each input's.
  std::string extension;     ///< Of the outputs in a folder.
  /// With the files among them, all that an output depends on besides its input and that input's depth map.
  std::vector<std::string> settings;
  bool force = false;  ///< Also does again what is finished.
};

/// Whether the call is for a batch, and not for one input and one name.
[[nodiscard]] bool is_batch(const Batch& batch);

using RunOne = std::function<Result<>(const Path& input, const Path& output)>;

/// Gives each input an output of its own, and goes on after a failure; the error then sums them up.
/// Skips an output that an earlier batch made from the same files and settings.
[[nodiscard]] Result<> run_batch(const Batch& batch, const RunOne& run_one, const Monitor& monitor);

}  // namespace oriel
