#pragma once

#include <CLI/App.hpp>

#include "scene/gaze/options.hpp"

namespace oriel::cli {

/// The options that say whom eyes follow, and how. They mean the same in every command.
void add_gaze_options(CLI::App& command, GazeOptions& options);

}  // namespace oriel::cli
