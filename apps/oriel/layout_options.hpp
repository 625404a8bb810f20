#pragma once

#include <CLI/App.hpp>

#include "pipeline/render_job.hpp"

namespace oriel::cli {

/// The frame's shape and the views in it, in two groups. --size must have been added.
void add_layout_options(CLI::App& command, RenderJob& job);

}  // namespace oriel::cli
