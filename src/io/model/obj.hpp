#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace oriel::model_io {

/// assimp drops a vertex with a number such as ".5", which shifts every later index, and misreads "5.e-1". So
/// each point in a vertex's numbers gets a digit on both sides. Nothing if all have them.
[[nodiscard]] std::optional<std::string> with_numbers_in_full(std::string_view obj);

}  // namespace oriel::model_io
