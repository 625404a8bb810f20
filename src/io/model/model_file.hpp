#pragma once

#include <vector>

#include "core/path.hpp"
#include "oriel/monitor.hpp"
#include "oriel/result.hpp"
#include "scene/model.hpp"

namespace oriel {

struct ModelFile {
  Model3d model;
  /// The model's own file first, then those that it names, whether or not they exist yet.
  std::vector<Path> files;
};

/// Whether the extension is that of a 3D file, even of a kind that `read_model` refuses.
[[nodiscard]] bool is_model_file_name(const Path& file);

/// The same list of files with no texture decoded, as far as the model can be read. It also has the textures
/// that Oriel does not draw.
[[nodiscard]] std::vector<Path> files_of_model(const Path& file);

/// Reads nothing outside the file's folder and those below it. A texture or a material library that cannot be
/// read is left out with a warning. Every index of the result is in range and every position is finite.
[[nodiscard]] Result<ModelFile> read_model(const Path& file, const Monitor& monitor = {});

}  // namespace oriel
