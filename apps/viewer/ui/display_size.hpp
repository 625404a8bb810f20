#pragma once

#include <optional>

#include "oriel/image.hpp"

namespace oriel::viewer {

/// What the monitor at `bounds` says of its size, which SDL does not pass on. `connection` is Xlib's, or
/// null.
[[nodiscard]] std::optional<Size> x11_display_size_mm(void* connection, Rect bounds);

}  // namespace oriel::viewer
