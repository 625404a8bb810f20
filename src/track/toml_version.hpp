#pragma once

#include <toml++/toml.h>

#include <string>
#include <string_view>

#include "core/formatted.hpp"
#include "oriel/result.hpp"

// What the readers of Oriel's TOML files share.

namespace oriel {

/// A value as a message names it, in "zoom is ...".
[[nodiscard]] inline std::string described(const toml::node& value) {
  if (value.is_number()) return formatted("{}", value.value_or(0.0));
  if (value.is_string()) return "in quotes";
  if (value.is_boolean()) return value.value_or(false) ? "true" : "false";
  if (value.is_array_of_tables()) return "a list of sections";
  if (value.is_array()) return "a list";
  return value.is_table() ? "a section" : "a date or a time";
}

/// `version` is null if the file has none. `if_newer` is the remedy for a file from a later release.
[[nodiscard]] inline Result<> check_toml_version(const toml::node* version, int current,
                                                 std::string_view file, std::string_view if_newer) {
  if (version == nullptr)
    return fail(Errc::bad_file, "{}: has no version; make `version = {}` its first line", file, current);
  const double number = version->is_number() ? version->value_or(0.0) : 0;
  if (number == current) return {};
  if (number >= current + 1)
    return fail(Errc::bad_file, "{}: is of version {:g}; {}", file, number, if_newer);
  return fail(Errc::bad_file, "{}, line {}: version is {}; write `version = {}`", file,
              version->source().begin.line, described(*version), current);
}

}  // namespace oriel
