#pragma once

#include <CLI/App.hpp>

#include "pipeline/render_job.hpp"

namespace oriel::cli {

/// How the camera moves and for how long, in a group of their own.
void add_motion_options(CLI::App& command, RenderJob& job);

/// Reads keyframes into the job. What the command line says of the window stays.
[[nodiscard]] Result<> take_keyframes(const CLI::App& command, const Path& file, RenderJob& job,
                                      const Monitor& monitor);

}  // namespace oriel::cli
