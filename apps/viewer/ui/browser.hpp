#pragma once

#include <string>

namespace oriel::viewer {

/// False if the desktop has no browser to show it in.
[[nodiscard]] bool open_in_browser(const std::string& address);

}  // namespace oriel::viewer
