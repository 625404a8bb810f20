#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "job/options.hpp"

namespace oriel::cli {

/// What a command does once its options are parsed. It owns the values that the options are bound to.
using Run = std::function<Result<>(const Monitor&)>;

/// Gives the command its rows of the table of options. They are read into `job` before `use` is called with
/// it.
[[nodiscard]] Run with_table(CLI::App& command, Commands which, const std::shared_ptr<Job>& job,
                             const std::function<Result<>(const Job&, const Monitor&)>& use);

/// A check: an unset variable in a script must not pass for an option that was left out.
[[nodiscard]] std::string not_empty(const std::string& text);

/// The one file that a command reads.
CLI::Option* add_input(CLI::App& command, Job& job, const std::string& help);

// Each adds its options to `command`. main.cpp gives them their names.
[[nodiscard]] Run add_render_command(CLI::App& command);
[[nodiscard]] Run add_studio_command(CLI::App& command);
[[nodiscard]] Run add_view_command(CLI::App& command);
[[nodiscard]] Run add_export_command(CLI::App& command);
[[nodiscard]] Run add_calibrate_command(CLI::App& command);
[[nodiscard]] Run add_depth_command(CLI::App& command);
[[nodiscard]] Run add_track_command(CLI::App& command);
[[nodiscard]] Run add_info_command(CLI::App& command);
[[nodiscard]] Run add_models_command(CLI::App& command);
[[nodiscard]] Run add_manual_command(CLI::App& command);
[[nodiscard]] Run add_doctor_command(CLI::App& command);

}  // namespace oriel::cli
