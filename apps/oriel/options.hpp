#pragma once

#include <CLI/App.hpp>

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "pipeline/source.hpp"
#include "spelling.hpp"

namespace oriel::cli {

/// A check: an unset variable in a script must not pass for an option that was left out.
[[nodiscard]] std::string not_empty(const std::string& text);

/// Accepts a number from `least` to `most`, and never NaN. Infinity passes only if it is a bound.
[[nodiscard]] CLI::Validator between(double least, double most);

/// Adds an option that takes one of a few words and sets `target` to the value beside it.
template <class Value, class Target>
CLI::Option* add_choice(CLI::App& command, const std::string& name, Target& target,
                        const std::vector<std::pair<std::string, Value>>& choices, const std::string& help) {
  std::string words;
  for (const auto& choice : choices) words += (words.empty() ? "" : "|") + choice.first;
  const auto set = [=, &target](const std::string& given) {
    const auto found = std::ranges::find(choices, given, &std::pair<std::string, Value>::first);
    if (found == choices.end()) throw CLI::ValidationError(name, not_one_of(given, words));
    target = found->second;
  };
  return command.add_option_function<std::string>(name, set, help)->type_name(words);
}

/// Takes six hexadecimal digits, with or without a #.
void add_colour_option(CLI::App& command, const std::string& name, const std::function<void(Rgba8)>& set,
                       const std::string& help);

void add_photo_argument(CLI::App& command, Path& photo);

void add_model_folder_option(CLI::App& command, ModelStore& store);

/// The options that say how a photo and its depth are read. They mean the same in every command.
void add_source_options(CLI::App& command, SourceOptions& options);

}  // namespace oriel::cli
