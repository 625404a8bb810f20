#pragma once

#include <string_view>

#include "io/model/model_folder.hpp"

namespace oriel::model_io {

/// A COLLADA node may show other nodes, and assimp copies them for each showing with no limit. This refuses
/// a loop, and a tree that would be too large or too deep.
[[nodiscard]] Result<> check_collada_nodes(std::string_view bytes, const ModelFolder& folder);

}  // namespace oriel::model_io
