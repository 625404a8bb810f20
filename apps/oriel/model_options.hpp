#pragma once

#include <CLI/App.hpp>

#include "pipeline/model_stage.hpp"

namespace oriel::cli {

/// The options that say how a 3D model is shown. They mean the same in every command.
void add_model_options(CLI::App& command, ModelOptions& options);

}  // namespace oriel::cli
