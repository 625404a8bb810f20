#pragma once

#include <filesystem>
#include <string>

namespace oriel {

using Path = std::filesystem::path;

/// The form that messages and the C libraries take on every system.
[[nodiscard]] inline std::string utf8(const Path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

[[nodiscard]] inline Path path_of(std::string_view utf8_text) {
  return std::u8string(utf8_text.begin(), utf8_text.end());
}

/// Changes ASCII letters only, whatever the locale.
[[nodiscard]] inline std::string lower_case(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

/// With its dot, in lower case: ".jpg" for "IMG_1.JPG".
[[nodiscard]] inline std::string extension_of(const Path& path) { return lower_case(utf8(path.extension())); }

}  // namespace oriel
