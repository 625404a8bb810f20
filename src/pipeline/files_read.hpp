#pragma once

#include <vector>

#include "pipeline/source_options.hpp"

namespace oriel {

/// The input and every file that is read along with it: its depth map or depth model, or a 3D model's
/// buffers, materials and textures. Decodes no picture.
[[nodiscard]] std::vector<Path> files_read_for(const Path& input, const SourceOptions& options);

}  // namespace oriel
