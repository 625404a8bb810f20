#pragma once

#include <string>

#include "commands.hpp"

namespace oriel::cli {

/// Makes the help of the program and of each of its commands open with examples.
void add_examples(CLI::App& program);

/// What went wrong in parsing, in one line. A word that nothing took comes first, with the nearest known one.
[[nodiscard]] std::string describe_mistake(const CLI::App& program, const std::string& parser_message);

}  // namespace oriel::cli
