#pragma once

#include <CLI/App.hpp>

#include "view/effects.hpp"

namespace oriel::cli {

void add_effect_options(CLI::App& command, Effects& effects);

}  // namespace oriel::cli
