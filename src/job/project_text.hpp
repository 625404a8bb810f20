#pragma once

#include "job/project.hpp"

// The project file, which docs/projects.md describes.

namespace oriel {

inline constexpr int project_version = 1;

/// `file` is where the text came from. A mistake is Errc::bad_file, with its line.
[[nodiscard]] Result<Project> parse_project(std::string_view toml, const Path& file);

/// It reads back to the same values, or else this fails.
[[nodiscard]] Result<std::string> format_project(const Project& project);

}  // namespace oriel
