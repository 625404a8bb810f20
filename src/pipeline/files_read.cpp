#include "pipeline/files_read.hpp"

#include "io/model/model_file.hpp"
#include "pipeline/depth_choice.hpp"

namespace oriel {

std::vector<Path> files_read_for(const Path& input, const SourceOptions& options) {
  if (is_model_file_name(input)) return files_of_model(input);
  std::vector<Path> files{input};
  if (options.depth) {
    files.push_back(*options.depth);
  } else if (options.depth_model) {
    if (const Result<Model> model = find_model(*options.depth_model); model && model->repository.empty())
      for (const char* suffix : {"", "_data", ".data"})  // The usual names for weights beside the graph.
        files.push_back(Path(model->files.front()) += suffix);
  } else if (!options.packing) {
    if (const std::optional<Path> map = find_neighbour(input)) files.push_back(*map);
  }
  return files;
}

}  // namespace oriel
