#pragma once

#include <CLI/App.hpp>

#include <cmath>
#include <ranges>
#include <string>
#include <vector>

namespace oriel::cli {

/// From `least` to `most` finite numbers with `separator` between them.
template <class Number>
std::vector<Number> numbers_in(const std::string& text, char separator, std::size_t least, std::size_t most) {
  std::vector<Number> numbers;
  for (const auto part : std::views::split(text, separator)) {
    Number value{};
    if (!CLI::detail::lexical_cast(CLI::detail::trim_copy({part.begin(), part.end()}), value)) return {};
    if (part.empty() || !(std::abs(static_cast<double>(value)) <= 1e6)) return {};
    numbers.push_back(value);
  }
  return numbers.size() < least || numbers.size() > most ? std::vector<Number>() : numbers;
}

/// Adds an option whose text `read` takes, or turns down by returning false.
template <class Read>
CLI::Option* add_parsed(CLI::App& command, const std::string& name, const std::string& form,
                        const std::string& help, const Read& read) {
  const auto take = [=](const std::string& text) {
    if (!read(text)) throw CLI::ValidationError(name, text + " is not of the form " + form);
  };
  return command.add_option_function<std::string>(name, take, help)->type_name(form);
}

}  // namespace oriel::cli
