#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "commands.hpp"
#include "core/path.hpp"

namespace oriel::cli {

/// One run of one command, for callers of the library.
class Job {
 public:
  Job(const std::string& name, const std::function<Run(CLI::App&)>& add_command);

  /// Touches no file. Call it once.
  [[nodiscard]] Result<> parse(const Path& input, const Path& output,
                               const std::vector<std::string>& options);
  [[nodiscard]] Result<> run(const Monitor& monitor) const { return run_(monitor); }

  /// What the help shows for each option's value, by its name without dashes. Empty for a flag.
  [[nodiscard]] std::map<std::string, std::string> option_types() const;

 private:
  std::shared_ptr<CLI::App> program_;
  CLI::App* command_ = nullptr;
  Run run_;
};

}  // namespace oriel::cli
