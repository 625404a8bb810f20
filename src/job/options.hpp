#pragma once

#include "job/option_table.hpp"

// Reading and checking a job by the table of options. Each fails with Errc::bad_option, and names the option.

namespace oriel {

/// The rows that a command takes.
[[nodiscard]] std::vector<Option> options_of(Job& job, Commands command);

/// Each name, without its dashes, and its text. A later one takes the place of an earlier.
using GivenOptions = std::vector<std::pair<std::string, std::string>>;

[[nodiscard]] Result<> set_options(Job& job, Commands command, const GivenOptions& given);

/// The same from words such as {"--motion", "circle", "--size=640x360", "--loop"}. Any other is one more
/// input.
[[nodiscard]] Result<Job> with_words(Job job, Commands command, const std::vector<std::string>& words);

/// The options in which a job differs from one that was given none.
[[nodiscard]] GivenOptions given_options(Job job, Commands command);

/// Whether each value is in its range, and they agree with each other. It reads no file.
[[nodiscard]] Result<> check_options(Job job, Commands command);

/// One that was given, and cannot apply.
struct IdleOption {
  std::string name;
  std::string where;  ///< As in a `Need`.
  bool refuses = false;
};

[[nodiscard]] std::vector<IdleOption> idle_options(Job job, Commands command, const SourceInfo& source);

/// Warns of each option that cannot apply to this source in this command, or refuses it.
[[nodiscard]] Result<> check_use(const Job& job, Commands command, const SourceInfo& source,
                                 const Monitor& monitor);

}  // namespace oriel
