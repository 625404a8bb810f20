#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "oriel/context.hpp"
#include "oriel/monitor.hpp"
#include "oriel/motion.hpp"
#include "oriel/overlay.hpp"
#include "oriel/repair.hpp"
#include "oriel/result.hpp"

// A project file as values. docs/projects.md describes the file.

namespace oriel {

/// An option's value as the file has it: `true`, `24`, `0.5`, `"push-in"` or a list. `false` leaves it out.
using Setting = std::variant<bool, std::int64_t, double, std::string, std::vector<double>,
                             std::vector<std::string>, std::vector<std::vector<double>>>;

/// Options of `oriel render` by name, with _ for -.
using Settings = std::map<std::string, Setting, std::less<>>;

struct ProjectShot {
  std::filesystem::path input{};  ///< Any source, or a folder of photos that each get a shot like this.
  Settings options{};             ///< They take the place of the project's.
  KeyCurves keys{};               ///< From the shot's own start.
  std::vector<Repair> repairs{};
  std::vector<Overlay> overlays{};  ///< Timed from there too.
  std::string comment{};            ///< The file's comments on this shot, a line each.
  int line = 0;                     ///< Where it was read from, for messages.
};

struct Project {
  Settings options{};  ///< Of the whole clip, and of every shot that they can apply to.
  std::vector<ProjectShot> shots{};
  std::vector<Overlay> overlays{};  ///< Every shot has these, as well as its own.
  std::string comment{};
  /// Where it was read from. Relative paths count from its folder, or without one from the working folder.
  std::filesystem::path file{};
};

/// Checks every option, and opens none of the files that the project names.
[[nodiscard]] ORIEL_API Result<Project> load_project(const std::filesystem::path& file);

/// Writes a .toml, with the relative paths changed so that they lead to the same files from there.
[[nodiscard]] ORIEL_API Result<> save_project(const Project& project, const std::filesystem::path& file);

/// `oriel render PROJECT -o OUTPUT`: a clip, or a still of one moment.
[[nodiscard]] ORIEL_API Result<> render_project(const Project& project, const std::filesystem::path& output,
                                                const Monitor& monitor = {},
                                                const std::optional<Context>& context = {});

}  // namespace oriel
