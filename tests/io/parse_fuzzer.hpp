#pragma once

#include <string_view>

namespace oriel::test {

/// Whether every parser either refuses the bytes by name or gives something that the renderer can use.
[[nodiscard]] bool parses_soundly(std::string_view bytes);

}  // namespace oriel::test
