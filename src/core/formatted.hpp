#pragma once

#include <format>
#include <string>
#include <string_view>

namespace oriel {

[[nodiscard]] std::string formatted_from(std::string_view format, std::format_args args);

/// std::format, but out of line: its body adds seconds to the compilation of every file that calls it.
template <class... Args>
[[nodiscard]] std::string formatted(std::format_string<Args...> format, Args&&... args) {
  return formatted_from(format.get(), std::make_format_args(args...));
}

}  // namespace oriel
