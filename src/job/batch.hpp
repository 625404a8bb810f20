#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/path.hpp"
#include "oriel/monitor.hpp"
#include "oriel/result.hpp"
#include "output/job_files.hpp"

namespace oriel {

struct Batch {
  std::vector<Path> inputs;  ///< Files, or folders of photos.
  Path output;               ///< A folder, or a name in which `{name}` stands for each input's.
  std::string extension;     ///< Of the outputs in a folder.
  /// All that an output depends on besides the files that its job reads.
  std::vector<std::string> settings;
  bool force = false;  ///< Also does again what is finished, and replaces files that no batch left.
  Context context;
};

/// Whether the call is for a batch, and not for one input and one name.
[[nodiscard]] bool is_batch(const Batch& batch);

/// Without the depth maps that belong to others among them.
[[nodiscard]] std::vector<Path> without_depth_maps(std::vector<Path> files);

/// What a batch takes from a folder.
[[nodiscard]] Result<std::vector<Path>> inputs_in(const Path& folder);

/// Each input's stem. Where those clash, even in letter case alone, the extension is added, or else the
/// folder, or else a number.
[[nodiscard]] std::vector<std::string> distinct_names(const std::vector<Path>& inputs);

using RunOne = std::function<Result<>(const Path& input, const Path& output)>;
using FilesOfOne = std::function<JobFiles(const Path& input, const Path& output)>;

/// Gives each input an output of its own, and goes on after a failure; the error then sums them up.
/// Skips an output that an earlier batch made from the same files and settings. Replaces only what a batch
/// wrote and nobody has changed, and never a file that any of its jobs reads.
[[nodiscard]] Result<> run_batch(const Batch& batch, const FilesOfOne& files_of_one, const RunOne& run_one,
                                 const Monitor& monitor);

}  // namespace oriel
