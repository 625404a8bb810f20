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

/// With its dot, in lower case: ".jpg" for "IMG_1.JPG".
[[nodiscard]] inline std::string extension_of(const Path& path) {
  std::string extension = utf8(path.extension());
  for (char& c : extension) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return extension;
}

}  // namespace oriel
