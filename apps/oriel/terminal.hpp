#pragma once

#include <string_view>

#include "oriel/monitor.hpp"

namespace oriel::cli {

/// Prints notes and warnings to stderr, draws progress if that is a terminal, and takes over the signals that
/// ask a program to stop, so that the work ends in order and removes its unfinished files.
[[nodiscard]] Monitor terminal_monitor();

[[nodiscard]] bool output_is_terminal();

/// Prints one line to stderr, in place of any progress bar.
void print_line(std::string_view prefix, std::string_view text);

}  // namespace oriel::cli
