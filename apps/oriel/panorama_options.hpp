#pragma once

#include <CLI/App.hpp>

#include "pipeline/panorama_options.hpp"

namespace oriel::cli {

/// How a panorama is looked at. Only a file can hold the whole sphere, so a window gets no --view.
void add_panorama_options(CLI::App& command, PanoramaOptions& options, bool to_file);

}  // namespace oriel::cli
