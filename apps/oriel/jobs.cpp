#include "oriel/jobs.hpp"

#include <CLI/App.hpp>

#include "help.hpp"
#include "job.hpp"

namespace oriel {
namespace cli {

Job::Job(const std::string& name, const std::function<Run(CLI::App&)>& add_command)
    : program_(std::make_shared<CLI::App>("", "oriel")) {
  program_->set_help_flag();
  program_->option_defaults()->take_last();
  command_ = program_->add_subcommand(name);
  run_ = add_command(*command_);
}

Result<> Job::parse(const Path& input, const Path& output, const std::vector<std::string>& options) {
  // The parser takes its words from the back.
  std::vector words(options.rbegin(), options.rend());
  const bool like_an_option = utf8(input).starts_with('-');
  words.insert(words.end(),
               {utf8(output), "--output", utf8(like_an_option ? "." / input : input), command_->get_name()});
  try {
    program_->parse(words);
  } catch (const CLI::ParseError& error) {
    return fail(Errc::bad_option, "{}", describe_mistake(*program_, error.what()));
  }
  return {};
}

std::map<std::string, std::string> Job::option_types() const {
  std::map<std::string, std::string> types;
  for (const CLI::Option* option : command_->get_options())
    for (const std::string& name : option->get_lnames())
      types[name] = option->get_items_expected_max() == 0 ? "" : option->get_type_name();
  return types;
}

}  // namespace cli

Result<> render_file(const Path& input, const Path& output, const std::vector<std::string>& options,
                     const Monitor& monitor) {
  cli::Job job("render", cli::add_render_command);
  return job.parse(input, output, options).and_then([&] { return job.run(monitor); });
}

Result<> track_file(const Path& input, const Path& output, const std::vector<std::string>& options,
                    const Monitor& monitor) {
  cli::Job job("track", cli::add_track_command);
  return job.parse(input, output, options).and_then([&] { return job.run(monitor); });
}

}  // namespace oriel
