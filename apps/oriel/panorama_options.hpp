#pragma once

#include <CLI/App.hpp>

#include "pipeline/panorama_options.hpp"

namespace oriel::cli {

void add_look_option(CLI::App& command, std::optional<Look>& look);

/// How a panorama is looked at. A file can hold a turn or the whole sphere; a window gets only a first look.
void add_panorama_options(CLI::App& command, PanoramaOptions& options, bool to_file);

}  // namespace oriel::cli
