#pragma once

#include <functional>

#include "oriel/monitor.hpp"
#include "oriel/result.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): the library's name.
class App;
}

namespace oriel {
struct JobFiles;
}

namespace oriel::cli {

/// What a command does once its options are parsed. It owns the values that the options are bound to.
using Run = std::function<Result<>(const Monitor&)>;

// Each adds its options to `command`. main.cpp gives them their names.
[[nodiscard]] Run add_render_command(CLI::App& command);
[[nodiscard]] Run add_view_command(CLI::App& command);
[[nodiscard]] Run add_export_command(CLI::App& command);
[[nodiscard]] Run add_calibrate_command(CLI::App& command);
[[nodiscard]] Run add_depth_command(CLI::App& command);
[[nodiscard]] Run add_track_command(CLI::App& command);
[[nodiscard]] Run add_info_command(CLI::App& command);
[[nodiscard]] Run add_models_command(CLI::App& command);
[[nodiscard]] Run add_manual_command(CLI::App& command);
[[nodiscard]] Run add_doctor_command(CLI::App& command);

/// Has the options of `render`, but only finds which files a job with one input would read and write.
[[nodiscard]] Run add_render_survey(CLI::App& command, JobFiles& files);

}  // namespace oriel::cli
