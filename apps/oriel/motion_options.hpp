#pragma once

#include <CLI/App.hpp>

#include "pipeline/render_job.hpp"

namespace oriel::cli {

/// How the camera moves and for how long, in a group of their own.
void add_motion_options(CLI::App& command, RenderJob& job);

}  // namespace oriel::cli
